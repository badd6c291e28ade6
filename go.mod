module ringside

go 1.26.0

require (
	github.com/anishathalye/porcupine v1.3.1
	github.com/apache/cassandra-gocql-driver/v2 v2.1.2
	github.com/bits-and-blooms/bloom/v3 v3.7.2
	github.com/google/btree v1.1.3
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/bits-and-blooms/bitset v1.24.4 // indirect
	golang.org/x/sys v0.51.0 // indirect
	gopkg.in/inf.v0 v0.9.1 // indirect
)

// These hold no Go code, and may be half written while `./...` is being expanded.
ignore (
	./cmd/ringside/site
	./dist
	node_modules
)
