// Package connect opens stores, catalogs and engines from URLs and AWS settings. Start at [New].
package connect

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/s3hive/s3hive/catalog"
	"github.com/s3hive/s3hive/catalog/glue"
	"github.com/s3hive/s3hive/catalog/sqlcatalog"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
	"github.com/s3hive/s3hive/internal/lazy"
	"github.com/s3hive/s3hive/upload"
	"github.com/s3hive/s3hive/upload/local"
	"github.com/s3hive/s3hive/upload/s3"
)

// Settings supplement the AWS SDK's default chain of environment variables, shared files and roles. All are optional.
type Settings struct {
	Profile      string // the profile in the shared AWS files
	Region       string // the region of Glue and Athena; a bucket's region is detected
	EndpointURL  string // the URL of an S3-compatible server, addressed in path style
	SSE          string // AES256, aws:kms or aws:kms:dsse
	KMSKeyID     string // the ID, alias or ARN of a KMS key; implies aws:kms
	StorageClass string // the storage class of data files, such as STANDARD_IA
	CatalogID    string // the account that owns the Glue catalog
	Password     string // the password for a hive:// or trino:// server

	Workgroup       string // the Athena workgroup
	ResultsLocation string // the s3:// directory for Athena's results
}

// Connector opens stores, catalogs and engines. It reads the AWS configuration when the first
// of them needs it, so local operations never load it. It is safe for concurrent use.
type Connector struct {
	settings    Settings
	idleTimeout time.Duration

	mu      sync.Mutex
	session *awsSession // nil until getAWSSession succeeds
}

var regionPattern = lazy.Regexp(`^[A-Za-z0-9-]*$`)

// New validates settings and returns a connector. It does no I/O. An invalid setting is a usage error.
func New(settings Settings) (*Connector, error) {
	if !regionPattern().MatchString(settings.Region) {
		return nil, fault.Usage("--region takes a name such as eu-west-1")
	}
	if err := settings.toS3Options().Validate(); err != nil {
		return nil, err
	}
	return &Connector{settings: settings, idleTimeout: idle.DefaultTimeout}, nil
}

// Store opens the store at an S3 URL or a local directory, in the syntax of [upload.ParseLocation].
// It creates nothing. The caller closes the store.
func (c *Connector) Store(ctx context.Context, url string) (upload.Store, error) {
	location, err := upload.ParseLocation(url)
	if err != nil {
		return nil, err
	}
	if location.IsLocal() {
		return local.New(location), nil
	}
	session, err := c.getAWSSession(ctx)
	if err != nil {
		return nil, err
	}
	store, err := s3.New(session.config, location, c.settings.toS3Options())
	if err != nil {
		return nil, err
	}
	return store, nil
}

// Catalog opens the catalog that --register names: "glue", or a URL that [Connector.Engine] takes.
// The caller closes the catalog.
func (c *Connector) Catalog(ctx context.Context, name string) (catalog.Catalog, error) {
	if strings.Contains(name, "://") {
		sqlEngine, err := c.Engine(ctx, name)
		if err != nil {
			return nil, err
		}
		return sqlcatalog.New(sqlEngine), nil
	}
	if name == "athena" {
		return nil, fault.Usage("--register takes a catalog, and Athena's is Glue").WithHint("write --register glue")
	}
	if name != "glue" {
		// The message omits name, which may contain a password.
		return nil, fault.Usage("--register takes glue, %s", serverURLSyntax).
			WithHint("for another catalog, omit the flag and run the printed DDL there").Suggest(name, "glue")
	}
	session, err := c.getAWSSession(ctx)
	if err != nil {
		return nil, err
	}
	glueCatalog, err := glue.New(session.getRegionalConfig(), c.settings.CatalogID)
	if err != nil {
		return nil, err
	}
	return glueCatalog, nil
}

func (s Settings) toS3Options() s3.Options {
	return s3.Options{EndpointURL: s.EndpointURL, SSE: s.SSE, KMSKeyID: s.KMSKeyID, StorageClass: s.StorageClass}
}
