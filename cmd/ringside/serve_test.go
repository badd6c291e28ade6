package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServeKeepsToTheSite(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "site")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.Mkdir(dir, 0o755))
	must(os.WriteFile(filepath.Join(dir, "index.html"), []byte("the page"), 0o644))
	must(os.WriteFile(filepath.Join(top, "notes.txt"), []byte("outside"), 0o644))
	must(os.Symlink(filepath.Join(top, "notes.txt"), filepath.Join(dir, "link.txt")))
	must(os.WriteFile(filepath.Join(dir, "app-1A2B3C4D.js"), nil, 0o644))
	site, err := openSite(dir)
	must(err)

	request := func(method, path string) *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		siteHandler(site).ServeHTTP(response, httptest.NewRequest(method, path, nil))
		return response
	}
	if body := request(http.MethodGet, "/").Body.String(); body != "the page" {
		t.Errorf("GET / gave %q", body)
	}
	for path, want := range map[string]string{
		"/": "no-cache", "/app-1A2B3C4D.js": "max-age=31536000, immutable", "/app-00000000.js": "",
	} {
		if got := request(http.MethodGet, path).Header().Get("Cache-Control"); got != want {
			t.Errorf("GET %s gave Cache-Control %q", path, got)
		}
	}
	if code := request(http.MethodPost, "/").Code; code != http.StatusMethodNotAllowed {
		t.Errorf("POST / gave %d", code)
	}
	for _, path := range []string{"/../notes.txt", "/%2e%2e/notes.txt", "/link.txt"} {
		if response := request(http.MethodGet, path); response.Code == http.StatusOK {
			t.Errorf("GET %s gave %q", path, response.Body)
		}
	}
}

func TestServeSaysHowToBuildAMissingSite(t *testing.T) {
	err := serve([]string{"--dir", t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), "make site") {
		t.Errorf("got %v", err)
	}
}

func TestServeDoesNotStartAfterAFailedScript(t *testing.T) {
	script := filepath.Join(t.TempDir(), "schema.cql")
	if err := os.WriteFile(script, []byte("SELECT * FROM nowhere.t;"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		"the script failed": {"--cql", "127.0.0.1:0", "--script", script}, "need --cql": {"--script", script},
	} {
		if err := serve(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", args, err)
		}
	}
}
