package connect

import (
	"cmp"
	"context"
	"crypto/tls"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/engine/athena"
	"github.com/s3hive/s3hive/engine/hive"
	"github.com/s3hive/s3hive/engine/trino"
	"github.com/s3hive/s3hive/internal/fault"
)

const serverURLSyntax = "hive://[user@]host:port or trino://[user@]host:port/catalog, with ?tls=true for TLS"

// Engine opens "athena", or the server at hive://[user@]host:port or trino://[user@]host:port/catalog. The connection
// to a server is made by the first statement, and uses TLS only if address ends in ?tls=true.
// The caller closes the engine.
func (c *Connector) Engine(ctx context.Context, address string) (engine.Engine, error) {
	if address == "athena" {
		return c.openAthena(ctx)
	}
	serverURL, err := parseServerURL(address)
	if err != nil {
		return nil, err
	}
	server := engine.Server{
		Address:  serverURL.Host,
		User:     cmp.Or(serverURL.User.Username(), os.Getenv("USER"), "s3hive"),
		Password: c.settings.Password,
	}
	if serverURL.RawQuery == "tls=true" {
		server.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	}
	if serverURL.Scheme == "hive" {
		if err := checkClearTextPassword(serverURL, server.Password); err != nil {
			return nil, err
		}
		return hive.New(server), nil
	}
	trinoEngine, err := trino.New(server, getCatalogName(serverURL))
	if err != nil {
		return nil, err
	}
	return trinoEngine, nil
}

// parseServerURL parses address, and returns a usage error unless it has the form of serverURLSyntax.
// No error includes address, which may contain a password.
func parseServerURL(address string) (*url.URL, error) {
	if !strings.Contains(address, "://") {
		return nil, fault.Usage("--engine takes athena, or the URL of a server").
			WithHint("write %s", serverURLSyntax).Suggest(address, "athena")
	}
	serverURL, err := url.Parse(address)
	if err != nil {
		return nil, newServerURLError("is malformed")
	}
	if _, hasPassword := serverURL.User.Password(); hasPassword || serverURL.Query().Has("password") {
		return nil, fault.Usage("the server's URL contains a password").
			WithHint("put it in S3HIVE_PASSWORD, where other users cannot see it")
	}
	catalogName := getCatalogName(serverURL)
	hasUnexpectedPath := strings.ContainsAny(catalogName, "/@") || (serverURL.Scheme == "hive" && catalogName != "")
	hasUnexpectedQuery := !slices.Contains([]string{"", "tls=true", "tls=false"}, serverURL.RawQuery)
	switch {
	case serverURL.Scheme != "hive" && serverURL.Scheme != "trino":
		return nil, newServerURLError("starts with neither hive:// nor trino://")
	case serverURL.Hostname() == "" || serverURL.Port() == "":
		return nil, newServerURLError("needs a host and a port")
	case serverURL.Scheme == "trino" && catalogName == "":
		return nil, newServerURLError("needs Trino's catalog after the port, such as /hive")
	case hasUnexpectedPath || hasUnexpectedQuery || serverURL.Fragment != "":
		return nil, newServerURLError("has an unexpected path, query or fragment after the port")
	}
	return serverURL, nil
}

// getCatalogName returns the path of serverURL without leading and trailing slashes, which names a Trino catalog.
func getCatalogName(serverURL *url.URL) string { return strings.Trim(serverURL.Path, "/") }

// newServerURLError returns the usage error "the server's URL <problem>", with a hint that shows the syntax.
func newServerURLError(problem string) error {
	return fault.Usage("the server's URL %s", problem).WithHint("write %s", serverURLSyntax)
}

// openAthena returns an Athena engine with the connector's settings. It verifies that Athena
// can apply them, so that a push fails before it writes anything.
func (c *Connector) openAthena(ctx context.Context) (engine.Engine, error) {
	options := athena.Options{
		Workgroup:       c.settings.Workgroup,
		ResultsLocation: c.settings.ResultsLocation,
		SSE:             c.settings.SSE,
		KMSKeyID:        c.settings.KMSKeyID,
		CatalogID:       c.settings.CatalogID,
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	session, err := c.getAWSSession(ctx)
	if err != nil {
		return nil, err
	}
	athenaEngine, err := athena.New(session.getRegionalConfig(), options)
	if err != nil {
		return nil, err
	}
	if err := athenaEngine.Prepare(ctx); err != nil {
		return nil, err
	}
	return athenaEngine, nil
}
