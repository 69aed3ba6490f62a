// Service is a search engine over HTTP, in one file that can be copied.
//
//	go run ./examples/service -dir data
//	curl -X PUT localhost:8080/documents/a1 -d '{"title": "Quotas cut", "text": "Less cod.", "tags": ["news"]}'
//	curl 'localhost:8080/search?q=quota&tag=news&k=5'
//	curl -X DELETE localhost:8080/documents/a1
//	curl -X POST localhost:8080/snapshot
//
// Each edit is written to a journal before it is answered. A snapshot takes the
// journal's place on request and at exit. There is no login, so it listens only
// on a loopback address.
package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"html"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/lexspace/lexspace/vsm"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the loopback `address` to listen on")
	dir := flag.String("dir", "search-data", "the `folder` that keeps the documents")
	language := flag.String("lang", "", "the `language` of a new collection (default: none)")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *addr, *dir, *language)
	stop()
	if err != nil {
		log.Fatal("service: ", err)
	}
}

func run(ctx context.Context, addr, dir, language string) error {
	if !isLoopback(addr) {
		return fmt.Errorf("%q is not a loopback address, and the service has no login", addr)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return err
	}
	s, err := open(ctx, dir, language)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer s.journal.Close()
	log.Printf("%d documents at http://%s", s.index.Len(), listener.Addr())
	server := &http.Server{Handler: s.handler(), ReadTimeout: time.Minute, WriteTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
		err = server.Shutdown(context.WithoutCancel(ctx))
	}
	return errors.Join(err, s.snapshot())
}

func isLoopback(addr string) bool {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		host = strings.Trim(addr, "[]")
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

type service struct {
	index *vsm.Collection
	texts sync.Map // from ID to vsm.Document: a collection holds no texts

	editing sync.Mutex // keeps the index, the texts and the journal in step
	journal *os.File
	dir     string
}

// edit is a line of the journal.
type edit struct {
	vsm.Document
	Delete bool `json:"delete,omitempty"`
}

// open loads the folder's snapshot, if it has one, and replays its journal.
func open(ctx context.Context, dir, language string) (*service, error) {
	index, err := vsm.NewCollection(vsm.Options{Language: language})
	if err != nil {
		return nil, err
	}
	s := &service{index: index, dir: dir}
	if err := s.load(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", s.path("snapshot"), err)
	}
	if had := s.index.Options().Language; language != "" && had != index.Options().Language {
		return nil, fmt.Errorf("%s has the language %q, not %q", dir, had, language)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	s.journal, err = os.OpenFile(s.path("journal"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	for edits := json.NewDecoder(s.journal); err == nil; {
		var e edit
		if err = edits.Decode(&e); err == nil {
			err = s.apply(ctx, e)
		}
	}
	// A crash may cut the last line short. That edit was never answered.
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return s, s.snapshot()
	}
	return nil, errors.Join(fmt.Errorf("%s: %w", s.path("journal"), err), s.journal.Close())
}

func (s *service) path(name string) string { return filepath.Join(s.dir, name) }

func (s *service) load() (err error) {
	file, err := os.Open(s.path("snapshot"))
	if err != nil {
		return err
	}
	defer file.Close()
	if s.index, err = vsm.LoadCollection(file); err != nil { // It reads no further than its own end.
		return err
	}
	docs := json.NewDecoder(file)
	for range s.index.Len() {
		var doc vsm.Document
		if err := docs.Decode(&doc); err != nil {
			return fmt.Errorf("its texts are damaged: %w", err)
		}
		s.texts.Store(doc.ID, doc)
	}
	return nil
}

// snapshot saves the index and the texts in one file, which replaces the last
// only when it is whole. Searches go on meanwhile.
func (s *service) snapshot() error {
	s.editing.Lock()
	defer s.editing.Unlock()
	file, err := os.OpenFile(s.path("snapshot.new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	err = s.index.Save(out)
	for _, doc := range s.texts.Range {
		err = cmp.Or(err, json.NewEncoder(out).Encode(doc))
	}
	if err := cmp.Or(err, out.Flush(), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), s.path("snapshot")); err != nil {
		return err
	}
	if dir, err := os.Open(s.dir); err == nil {
		_, _ = dir.Sync(), dir.Close() // Not every system can sync a folder.
	}
	return os.Truncate(s.journal.Name(), 0)
}

func (s *service) apply(ctx context.Context, e edit) error {
	if e.Delete {
		s.index.Delete(e.ID)
		s.texts.Delete(e.ID)
		return nil
	}
	if err := s.index.Put(ctx, e.Document); err != nil {
		return err
	}
	s.texts.Store(e.ID, e.Document)
	return nil
}

// commit journals an edit and applies it, or does neither.
func (s *service) commit(ctx context.Context, e edit) error {
	s.editing.Lock()
	defer s.editing.Unlock()
	size, err := s.journal.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if err = cmp.Or(json.NewEncoder(s.journal).Encode(e), s.journal.Sync()); err == nil {
		err = s.apply(ctx, e)
	}
	if err != nil {
		return errors.Join(err, os.Truncate(s.journal.Name(), size))
	}
	return nil
}

// endpoint returns a status, and a value to send as JSON or an error.
type endpoint func(*http.Request) (status int, body any, err error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const maxBody = 16 << 20
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	// A web page can reach a loopback address under a name of its own.
	status, body, err := http.StatusForbidden, any(nil), errors.New("the host is not a loopback address")
	if isLoopback(r.Host) {
		status, body, err = e(r)
	}
	if err != nil {
		body = map[string]string{"error": err.Error()}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	_ = out.Encode(body) // It fails only if the client has gone.
}

func (s *service) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("PUT /documents/{id...}", endpoint(s.put))
	mux.Handle("DELETE /documents/{id...}", endpoint(s.delete))
	mux.Handle("GET /search", endpoint(s.search))
	mux.Handle("POST /snapshot", endpoint(func(*http.Request) (int, any, error) { return s.outcome(s.snapshot()) }))
	return http.NewCrossOriginProtection().Handler(mux)
}

func (s *service) outcome(err error) (int, any, error) {
	if err != nil {
		return http.StatusInternalServerError, nil, err
	}
	return http.StatusOK, map[string]int{"documents": s.index.Len()}, nil
}

func (s *service) put(r *http.Request) (int, any, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return http.StatusRequestEntityTooLarge, nil, err
	}
	var doc vsm.Document
	id, in := r.PathValue("id"), json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	in.DisallowUnknownFields()
	switch err := in.Decode(&doc); {
	case err != nil:
		return http.StatusBadRequest, nil, fmt.Errorf("want JSON with a title, a text and tags: %w", err)
	case !utf8.Valid(body) || !utf8.ValidString(id):
		return http.StatusBadRequest, nil, errors.New("the document is not valid UTF-8")
	case id == "" || cmp.Or(doc.ID, id) != id || in.More():
		return http.StatusBadRequest, nil, errors.New("want one document, and its ID in the path")
	}
	doc.ID = id
	return s.outcome(s.commit(r.Context(), edit{Document: doc}))
}

func (s *service) delete(r *http.Request) (int, any, error) {
	id := r.PathValue("id")
	if !s.index.Has(id) {
		return http.StatusNotFound, nil, fmt.Errorf("there is no document %q", id)
	}
	return s.outcome(s.commit(r.Context(), edit{Document: vsm.Document{ID: id}, Delete: true}))
}

// result is a hit. Its title and excerpt are HTML, with the matches in <mark>.
type result struct {
	vsm.Hit
	Title   string `json:"title"`
	Excerpt string `json:"excerpt"`
}

func (s *service) search(r *http.Request) (int, any, error) {
	const maxK = 1000
	ctx, form := r.Context(), r.URL.Query()
	q := vsm.Query{Text: form.Get("q"), Tags: form["tag"], Require: form["require"], Exclude: form["exclude"]}
	k, err := strconv.Atoi(cmp.Or(form.Get("k"), "10"))
	if err != nil || k > maxK {
		return http.StatusBadRequest, nil, fmt.Errorf("k is %q, want 1 to %d", form.Get("k"), maxK)
	}
	hits, err := s.index.Search(ctx, q, k)
	if err != nil {
		return http.StatusBadRequest, nil, err
	}
	results := []result{}
	for _, hit := range hits {
		stored, ok := s.texts.Load(hit.ID)
		terms, err := s.index.Explain(ctx, q, hit.ID)
		if !ok || errors.Is(err, vsm.ErrNoDocument) {
			continue // It is being added or deleted.
		}
		doc := stored.(vsm.Document)
		title, titleErr := s.highlight(ctx, doc.Title, terms)
		excerpt, textErr := s.highlight(ctx, doc.Text, terms)
		if err := cmp.Or(err, titleErr, textErr); err != nil {
			return s.outcome(err)
		}
		results = append(results, result{hit, title, excerpt})
	}
	return http.StatusOK, map[string][]result{"hits": results}, nil
}

// highlight returns the part of a text around its first match, as HTML.
func (s *service) highlight(ctx context.Context, text string, terms []vsm.Term) (string, error) {
	const before, length = 15, 50 // in tokens
	tokens, err := vsm.Tokens(ctx, text, s.index.Options())
	matches := func(t vsm.Token) bool {
		return slices.ContainsFunc(terms, func(term vsm.Term) bool { return term.Text == t.Term })
	}
	var out strings.Builder
	at, end, more := 0, len(text), ""
	if first := slices.IndexFunc(tokens, matches) - before; first > 0 {
		tokens, at = tokens[first:], tokens[first].Start
		out.WriteString("…")
	}
	if len(tokens) > length {
		tokens, end, more = tokens[:length], tokens[length].End, "…"
	}
	for _, t := range tokens {
		if start := max(at, t.Start); matches(t) && start < t.End { // Tokens may overlap.
			out.WriteString(html.EscapeString(text[at:start]))
			out.WriteString("<mark>" + html.EscapeString(text[start:t.End]) + "</mark>")
			at = t.End
		}
	}
	return out.String() + html.EscapeString(text[at:max(at, end)]) + more, err
}
