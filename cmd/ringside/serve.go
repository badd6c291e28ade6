package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"regexp"
	"time"

	"ringside/engine/live"
	"ringside/engine/live/api"
)

// defaultAddr is where the page is served, and where nodetool and sim look for a server.
const defaultAddr = "127.0.0.1:8942"

// noPage is what a binary without the site says in its place.
const noPage = "This binary has no page inside. To get the page, use a release binary (`make dist` builds one), " +
	"or run `make site` and start again with --dir dist/site."

// serve serves the built site, and with --cql a live cluster too, until the process is stopped.
func serve(args []string) error {
	flags := flag.NewFlagSet("ringside serve", flag.ExitOnError)
	addr := flags.String("addr", defaultAddr, "`host:port` to listen on; port 0 picks a free one")
	dir := flags.String("dir", "",
		"`directory` that holds the site (default: the one inside a release binary, or else dist/site)")
	var cql cqlFlags
	cql.declare(flags)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: name the site's directory with --dir", flags.Arg(0))
	}
	if cql.addr == "" && (cql.script != "" || cql.auth) {
		return errors.New("--script and --auth need --cql, as in --cql 127.0.0.1:9042")
	}
	site, err := defaultSite()
	if *dir != "" {
		site, err = openSite(*dir)
	}
	if err != nil && (cql.addr == "" || *dir != "") {
		return fmt.Errorf("found no site (`make site` builds it): %w", err)
	}
	if err != nil {
		site = nil
	}
	cluster, greeting, err := cql.start()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil && cluster != nil && !isGiven(flags, "addr") {
		listener, err = net.Listen("tcp", "127.0.0.1:0") // Drivers should not fail for want of the page's usual port.
	}
	if err != nil {
		return fmt.Errorf("%w (choose another address with --addr, or `make run ADDR=…`)", err)
	}
	route := ""
	if cluster != nil {
		greeting += terminalHint(listener.Addr().String())
		route = "#/live"
	}
	if site == nil {
		greeting += noPage + "\n"
	}
	fmt.Printf("%sRingside is at http://%s/%s\n", greeting, listener.Addr(), route)
	server := &http.Server{Handler: pageHandler(site, cluster), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}

func isGiven(flags *flag.FlagSet, name string) (given bool) {
	flags.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// pageHandler answers the browser. The site is nil if there is none, and the cluster is nil without --cql.
func pageHandler(site fs.FS, cluster *live.Cluster) http.Handler {
	var files http.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, noPage, http.StatusNotFound)
	})
	if site != nil {
		files = siteHandler(site)
	}
	if cluster == nil {
		return files
	}
	mux := http.NewServeMux()
	mux.Handle("/", files)
	mux.Handle(api.Path, api.Handler(cluster))
	return api.Guard(mux)
}

// openSite opens dir as a root, which not even a symbolic link can lead out of.
func openSite(dir string) (fs.FS, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	_, err = root.Stat("index.html")
	return root.FS(), err
}

// hashedName matches the files whose names the site's build makes from their content.
var hashedName = regexp.MustCompile(`^/[^/]+-[A-Z0-9]{8}\.(js|css|woff2|wasm\.xz)$`)

func siteHandler(site fs.FS) http.Handler {
	files := http.FileServerFS(site)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		// Revalidating keeps a browser from mixing the files of two builds.
		caching := "no-cache"
		if hashedName.MatchString(r.URL.Path) {
			caching = "max-age=31536000, immutable"
		}
		w.Header().Set("Cache-Control", caching)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		files.ServeHTTP(w, r)
	})
	return mux
}
