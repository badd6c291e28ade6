package compare

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"time"

	"ringside/compare/driver"
)

// Work is requests that start from a server without keyspaces.
type Work struct {
	Name     string           `json:"name"`
	Requests []driver.Request `json:"requests"`
}

// Recording is work with Cassandra's answers.
type Recording struct {
	Work
	// Time is when the work ran. An answer can hold that day's date.
	Time time.Time `json:"time,omitzero"`
	// An answer is nil if Cassandra gives another one each time.
	Answers []*driver.Answer `json:"answers"`
}

// Record has Cassandra answer the work.
func Record(cassandra Server, work Work) (*Recording, error) {
	began := time.Now().UTC().Truncate(time.Second)
	answers, err := cassandra.Answer(work.Requests)
	return &Recording{work, began, answers}, err
}

// KeepStable has Cassandra answer the work again, and forgets each answer that is not the same both times. Such work
// calls now() or uuid(), or meets a race inside the server.
func (r *Recording) KeepStable(cassandra Server) (forgotten int, err error) {
	again, err := cassandra.Answer(r.Requests)
	for i, answer := range again[:min(len(again), len(r.Answers))] {
		if r.Answers[i] != nil && answer.String() != r.Answers[i].String() {
			r.Answers[i] = nil
			forgotten++
		}
	}
	return forgotten, err
}

// Save writes recordings as compressed JSON.
func Save[T any](path string, recordings []T) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	packed, _ := gzip.NewWriterLevel(file, gzip.BestCompression) // The level is a valid one.
	return errors.Join(json.NewEncoder(packed).Encode(recordings), packed.Close(), file.Close())
}

// Load reads what Save wrote.
func Load[T any](path string) (recordings []T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(unpacked).Decode(&recordings)
	}
	return recordings, errors.Join(err, file.Close())
}
