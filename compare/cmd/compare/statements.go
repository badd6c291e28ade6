package main

import (
	"fmt"
	"os"

	"ringside/compare"
	"ringside/compare/driver"
	"ringside/compare/generate"
	"ringside/compare/nodes"
)

// pair is one real node, and Ringside with one node.
type pair struct {
	cassandra, ringside compare.Server
	close               func()
}

// startPair starts a stock node. With everything, both sides also ask for a login and allow materialized views.
func startPair(cluster *nodes.Cluster, everything bool) (*pair, error) {
	// These change no answer. With one client, they save about a third of the time.
	settings := []string{
		"auto_snapshot: false", "concurrent_reads: 2", "concurrent_writes: 2", "concurrent_counter_writes: 2",
		"native_transport_max_threads: 1", "-Dcassandra.skip_sync=true", "-XX:TieredStopAtLevel=1",
		"-XX:ReservedCodeCacheSize=240m",
	}
	script, flags := compare.OneNode, []string(nil)
	if everything {
		script, flags = compare.OneNodeWithViews, []string{"--auth"}
		settings = append(settings, "materialized_views_enabled: true", "authenticator: PasswordAuthenticator",
			"authorizer: CassandraAuthorizer", "network_authorizer: CassandraNetworkAuthorizer", "roles_validity: 0ms",
			"permissions_validity: 0ms", "credentials_validity: 0ms", "-Dcassandra.superuser_setup_delay_ms=0",
			"-Dcassandra.auth_bcrypt_gensalt_log2_rounds=4", "-Dcassandra.role_password_update_min_interval_in_ms=0")
	}
	if err := cluster.Start(1, settings...); err != nil {
		return nil, err
	}
	cassandra := compare.Server(cluster.Addr(1))
	logsIn := func() (bool, error) { return cassandra.Clear() == nil, nil }
	if err := nodes.Await("the first login", logsIn); err != nil {
		return nil, err
	}
	ringside, err := nodes.StartRingside(*binary, script, flags...)
	if err != nil {
		return nil, err
	}
	return &pair{cassandra, compare.Server(ringside.Addr(1)), ringside.Close}, nil
}

func compareOwn(cluster *nodes.Cluster) (int, error) {
	scripts, err := compare.OwnScripts(os.DirFS("."))
	if err != nil {
		return 0, err
	}
	p, err := startPair(cluster, true)
	if err != nil {
		return 0, err
	}
	defer p.close()
	var total compare.Tally
	var recordings []*compare.Recording
	for _, script := range scripts {
		recording, err := compare.Record(p.cassandra, script.Work())
		if err == nil {
			_, err = recording.KeepStable(p.cassandra)
		}
		if err == nil {
			err = p.check(recording, &total)
		}
		if err != nil {
			return 0, fmt.Errorf("%s: %w", script.Name, err)
		}
		recordings = append(recordings, recording)
	}
	fmt.Printf("%d cases, lessons, challenges and pages of the docs. %v\n", len(scripts), total)
	return len(total.Differences), save("own", recordings)
}

func compareGenerated(cluster *nodes.Cluster) (int, error) {
	const perSchema, recordedPerSchema, seedsPerReport = 2000, 200, 25
	p, err := startPair(cluster, false)
	if err != nil {
		return 0, err
	}
	defer func() { p.close() }()
	var total compare.Tally
	var recordings []*compare.Recording
	count, next := perSchema, *seed
	if *record {
		count = recordedPerSchema
	}
	for ; total.Compared < *statements; next++ {
		work := compare.Work{Name: fmt.Sprint("seed ", next), Requests: generate.Requests(next, count)}
		recording, err := p.recordAndCheck(work, &total)
		if err != nil {
			// An earlier seed can leave data that Cassandra cannot flush, and therefore cannot drop.
			fmt.Printf("Starting both servers again for %s, after: %.300v\n", work.Name, err)
			p.close()
			cluster.Close()
			restarted, startErr := startPair(cluster, false)
			if startErr != nil {
				return 0, startErr
			}
			p = restarted
			if recording, err = p.recordAndCheck(work, &total); err != nil {
				return 0, fmt.Errorf("%s: %w", work.Name, err)
			}
		}
		if (next-*seed)%seedsPerReport == seedsPerReport-1 {
			fmt.Printf("So far: %d answers, %d undeclared differences.\n", total.Compared, len(total.Differences))
		}
		if *record {
			recordings = append(recordings, recording)
		}
	}
	fmt.Printf("Seeds %d to %d. %v\n", *seed, next-1, total)
	return len(total.Differences), save("generated", recordings)
}

func (p *pair) recordAndCheck(work compare.Work, total *compare.Tally) (*compare.Recording, error) {
	recording, err := compare.Record(p.cassandra, work)
	if err != nil {
		return nil, err
	}
	return recording, p.check(recording, total)
}

// check prints each undeclared difference. It shrinks the first few, because that takes many runs.
func (p *pair) check(recording *compare.Recording, total *compare.Tally) error {
	// A race inside Cassandra, such as that of an index build and a compaction, can end the same way several times.
	const mostShrunk, mostRepeats = 5, 5
	tally, err := recording.Check(p.ringside)
	for repeat := 0; repeat < mostRepeats && err == nil && len(tally.Differences) > 0; repeat++ {
		before := tally.Unstable
		var unstable int
		if unstable, err = recording.KeepStable(p.cassandra); err == nil {
			tally, err = recording.Check(p.ringside)
			tally.Unstable = before + unstable
		}
	}
	for i := 0; i < len(tally.Differences) && err == nil; i++ {
		shown := &tally.Differences[i]
		if i == 0 && len(total.Differences) < mostShrunk {
			if shown, err = shown.Shrink(p.cassandra, p.ringside); err == nil {
				err = keepFound(shown)
			}
		}
		fmt.Println(shown)
	}
	if err == nil {
		total.Add(tally)
	}
	return err
}

// keepFound adds a difference to the tests, which then fail until it is mended or declared.
func keepFound(d *compare.Difference) error {
	found, err := compare.Load[*compare.Recording](recordingPath("found"))
	if err != nil {
		return err
	}
	answers := append(make([]*driver.Answer, d.At), d.Cassandra)
	work := compare.Work{Name: d.Work, Requests: d.Requests}
	return compare.Save(recordingPath("found"), append(found, &compare.Recording{Work: work, Answers: answers}))
}

func recordingPath(name string) string { return "compare/testdata/" + name + ".json.gz" }

func save(name string, recordings []*compare.Recording) error {
	if !*record {
		return nil
	}
	return compare.Save(recordingPath(name), recordings)
}
