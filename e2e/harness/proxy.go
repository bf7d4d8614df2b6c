//go:build e2e

package harness

import (
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
)

// faults are the statuses and S3 error codes that [FaultProxy] injects in rotation. Status 0 resets the connection.
var faults = []struct {
	status int
	code   string
}{{http.StatusInternalServerError, "InternalError"}, {http.StatusServiceUnavailable, "SlowDown"}, {}}

const requestsPerFault = 5

// FaultProxy is a loopback proxy for the stack's S3 that shouldFail one request in five.
// Every second fault is injected after the server has processed the request.
type FaultProxy struct {
	// Env contains the NAME=value entries that make a process use the proxy.
	Env []string

	upstream                 http.Handler
	mutex                    sync.Mutex
	random                   *rand.Rand
	requestCount, faultCount int
}

// NewFaultProxy starts a proxy that runs until the test ends. seed determines which requests fail.
func NewFaultProxy(t *testing.T, seed uint64) *FaultProxy {
	t.Helper()
	target, err := url.Parse(requireStackEnv(t, "AWS_ENDPOINT_URL_S3"))
	requireNoError(t, err)
	upstream := httputil.NewSingleHostReverseProxy(target) // It preserves the Host header, which is signed.
	upstream.ErrorLog = log.New(io.Discard, "", 0)
	proxy := &FaultProxy{upstream: upstream, random: rand.New(rand.NewPCG(seed, 0))}
	server := httptest.NewServer(http.HandlerFunc(proxy.handleRequest))
	t.Cleanup(server.Close)
	proxy.Env = []string{"AWS_ENDPOINT_URL_S3=" + server.URL, "S3_ENDPOINT_URL=" + server.URL}
	return proxy
}

// GetRequestCounts returns the number of requests received and the number of faults injected.
func (p *FaultProxy) GetRequestCounts() (requestCount, faultCount int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.requestCount, p.faultCount
}

// recordRequest counts a request and decides at random whether it shouldFail. If so, faultNumber counts the faults from 1.
func (p *FaultProxy) recordRequest() (faultNumber int, shouldFail bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.requestCount++
	if p.random.IntN(requestsPerFault) > 0 {
		return 0, false
	}
	p.faultCount++
	return p.faultCount, true
}

// handleRequest forwards the request to the S3 server, or injects the next fault.
func (p *FaultProxy) handleRequest(w http.ResponseWriter, r *http.Request) {
	faultNumber, shouldFail := p.recordRequest()
	if !shouldFail {
		p.upstream.ServeHTTP(w, r)
		return
	}
	if faultNumber%2 == 0 {
		p.upstream.ServeHTTP(httptest.NewRecorder(), r)
	}
	if fault := faults[faultNumber%len(faults)]; fault.status != 0 {
		w.WriteHeader(fault.status)
		_, _ = io.WriteString(w, "<Error><Code>"+fault.code+"</Code><Message>injected</Message></Error>")
		return
	}
	connection, _, err := http.NewResponseController(w).Hijack()
	if err == nil {
		_ = connection.(*net.TCPConn).SetLinger(0) // so that Close sends RST
		connection.Close()
	}
}
