package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lexspace/lexspace/internal/testkit"
)

func start(t *testing.T, dir string) *service {
	s, err := open(t.Context(), dir, "en")
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, s.journal.Close()) })
	return s
}

func (s *service) expect(t *testing.T, request, body string, status int, want string) {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	w := httptest.NewRecorder()
	s.handler().ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), method, "http://localhost"+path, strings.NewReader(body)))
	if w.Code != status || !strings.Contains(w.Body.String(), want) {
		t.Errorf("%s: got %d %s, want %d with %s", request, w.Code, w.Body, status, want)
	}
}

func TestEditsSurviveACrash(t *testing.T) {
	dir := t.TempDir()
	s := start(t, dir)
	s.expect(t, "PUT /documents/a", `{"title": "Cafés <b>", "text": "Fishing & quotas", "tags": ["x"]}`, 200, `"documents":1`)
	s.expect(t, "PUT /documents/b", `{"text": "milk quotas"}`, 200, `"documents":2`)
	s.expect(t, "POST /snapshot", "", 200, `"documents":2`)
	s.expect(t, "PUT /documents/c/1", `{"text": "steel"}`, 200, `"documents":3`)
	s.expect(t, "DELETE /documents/b", "", 200, `"documents":2`)
	_, err := s.journal.WriteString(`{"id": "cut sho`)
	testkit.OK(t, err)

	s = start(t, dir)
	s.expect(t, "GET /search?q=cafe+fish&tag=x", "", 200,
		`"title":"<mark>Cafés</mark> &lt;b&gt;","excerpt":"<mark>Fishing</mark> &amp; quotas"`)
	s.expect(t, "GET /search?q=steel", "", 200, `"id":"c/1"`)
	s.expect(t, "GET /search?q=milk", "", 200, `{"hits":[]}`)
	s.expect(t, "GET /search?q=steel&tag=x", "", 200, `{"hits":[]}`)
}

func TestExcerptOfALongText(t *testing.T) {
	s, filler := start(t, t.TempDir()), strings.Repeat("word ", 100)
	s.expect(t, "PUT /documents/a", `{"text": "`+filler+`東京都 `+filler+`"}`, 200, "")
	s.expect(t, "GET /search?q=東京", "", 200, `"…`+filler[:75]+"<mark>東</mark><mark>京</mark>都 word")
}

func TestBadRequests(t *testing.T) {
	s := start(t, t.TempDir())
	s.expect(t, "PUT /documents/a", `{"body": "x"}`, 400, "unknown field")
	s.expect(t, "PUT /documents/a", "{\"text\": \"caf\xe9\"}", 400, "UTF-8")
	s.expect(t, "PUT /documents/a", `{"id": "b"}`, 400, "its ID in the path")
	s.expect(t, "DELETE /documents/a", "", 404, "no document")
	s.expect(t, "GET /search?q=a&k=0", "", 400, "k is 0")

	w := httptest.NewRecorder() // The request stays in this process.
	s.handler().ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://other.test/search", nil))
	if w.Code != http.StatusForbidden {
		t.Errorf("another host's name gets %d", w.Code)
	}
}

func TestOnlyLoopbackAddresses(t *testing.T) {
	for addr, want := range map[string]bool{"localhost:80": true, "[::1]": true, "127.0.0.1:0": true, ":80": false, "0.0.0.0:80": false} {
		if isLoopback(addr) != want {
			t.Errorf("%s: want %v", addr, want)
		}
	}
}

func TestStartAndStop(t *testing.T) {
	dir := t.TempDir()
	stopped, stop := context.WithCancel(t.Context())
	stop()
	testkit.OK(t, run(stopped, "127.0.0.1:0", dir, "en"))
	testkit.Fails(t, run(stopped, "127.0.0.1:0", dir, "fr"), `has the language "en"`)
	testkit.OK(t, os.Truncate(filepath.Join(dir, "snapshot"), 40))
	testkit.Fails(t, run(stopped, "127.0.0.1:0", dir, ""), "snapshot: vsm: the file is cut short")
}
