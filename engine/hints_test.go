package engine_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/engine/trino"
	"github.com/s3hive/s3hive/internal/fault"
)

func TestTrinoHintsWork(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{}`)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	closedServer := httptest.NewServer(nil)
	closedServer.Close()
	runQuery := func(settings engine.Server) error {
		client, err := trino.New(settings, "hive")
		if err != nil {
			return err
		}
		defer client.Close()
		_, err = client.Query(t.Context(), "SELECT 1", nil)
		return err
	}
	validSettings := newTLSSettings(server, server.Listener.Addr().String())
	for hint, invalidate := range map[string]func(*engine.Server){
		"add ?tls=true":             func(s *engine.Server) { s.TLS = nil },
		"check the user in the URL": func(s *engine.Server) { s.User = "bob" },
		"check the host, the port":  func(s *engine.Server) { s.Address = closedServer.Listener.Addr().String() },
	} {
		settings := validSettings
		invalidate(&settings)
		if err := runQuery(settings); !strings.Contains(fault.Hint(err), hint) {
			t.Errorf("actual: %v with the hint %q, expected %q", err, fault.Hint(err), hint)
		}
	}
	if err := runQuery(validSettings); err != nil {
		t.Error(err)
	}
}
