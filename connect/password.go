package connect

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/s3hive/s3hive/internal/fault"
)

// checkClearTextPassword returns a usage error if password would be sent unencrypted to serverURL, a hive:// URL.
// It allows an empty password, a loopback host, and an explicit tls=false.
// The trino package itself rejects every password without TLS.
func checkClearTextPassword(serverURL *url.URL, password string) error {
	if password == "" || serverURL.Query().Has("tls") || isLoopback(serverURL.Hostname()) {
		return nil
	}
	return fault.Usage("the password would be sent to %s in clear text", fault.Printable(serverURL.Host)).
		WithHint("add ?tls=true to the URL; if the server has no TLS, ?tls=false sends the password unencrypted")
}

// isLoopback reports whether host is "localhost" or a loopback IP address.
// It does no DNS lookup, because the result could differ when the connection is made.
func isLoopback(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
