package engine_test

import (
	"crypto/tls"
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/engine/hive"
	"github.com/s3hive/s3hive/engine/trino"
)

// newTLSSettings returns settings that connect to address as "ann", and trust the certificate of server.
func newTLSSettings(server *httptest.Server, address string) engine.Server {
	tlsConfig := server.Client().Transport.(*http.Transport).TLSClientConfig
	return engine.Server{Address: address, User: "ann", Password: "secret", TLS: tlsConfig}
}

func TestTrinoOverTLS(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `{"columns":[{"name":"a","type":"varchar"},{"name":"b","type":"array(bigint)"}],
			"data":[["x",[1]],[null,null]]}`)
	}))
	defer server.Close()
	for _, c := range []struct {
		name          string
		change        func(*engine.Server)
		expectedError bool
	}{
		{"valid", func(*engine.Server) {}, false},
		{"wrong password", func(s *engine.Server) { s.Password = "secret2" }, true},
		{"untrusted certificate", func(s *engine.Server) { s.TLS = &tls.Config{} }, true},
		{"no TLS", func(s *engine.Server) { s.TLS = nil }, true},
	} {
		settings := newTLSSettings(server, server.Listener.Addr().String())
		c.change(&settings)
		var result engine.Result
		client, err := trino.New(settings, "hive")
		if err == nil {
			_, err = client.Query(t.Context(), "SELECT 1", &result)
		}
		switch {
		case (err != nil) != c.expectedError:
			t.Errorf("%s: the error is %v", c.name, err)
		case err != nil && strings.Contains(err.Error(), "secret"):
			t.Errorf("%s: the error contains the password: %v", c.name, err)
		case err == nil && result.Rows[0][1] != "[1]":
			t.Errorf("%s: the rows are %q", c.name, result.Rows)
		}
	}
}

func TestHiveSendsThePasswordOverTLS(t *testing.T) {
	certificateSource := httptest.NewTLSServer(nil)
	defer certificateSource.Close()
	listener, err := tls.Listen("tcp", "127.0.0.1:0", certificateSource.TLS)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	received := make(chan string, 1)
	go func() {
		defer close(received)
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		var body []byte
		for range 2 { // The first SASL message names the mechanism, and the second has the credentials.
			header := make([]byte, 5)
			_, _ = io.ReadFull(conn, header)
			body = make([]byte, binary.BigEndian.Uint32(header[1:]))
			_, _ = io.ReadFull(conn, body)
		}
		received <- string(body)
		_, _ = io.WriteString(conn, "\x03\x00\x00\x00\x02no")
	}()
	client := hive.New(newTLSSettings(certificateSource, listener.Addr().String()))
	_, err = client.Query(t.Context(), "SELECT 1", nil)
	actual := <-received
	if actual != "\x00ann\x00secret" || err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("the server received %q, and the client returned %v", actual, err)
	}
}
