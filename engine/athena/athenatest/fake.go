// Package athenatest is a fake Athena endpoint that enforces the documented rules for a request. Start at [Fake].
package athenatest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const (
	// CallerAccount is the account of every request, and the owner of the data catalog AwsDataCatalog.
	CallerAccount = "111111111111"

	maxQueryBytes  = 262144
	defaultCatalog = "AwsDataCatalog"
)

// Encryption is Athena's EncryptionConfiguration. The zero value means the bucket's default encryption.
type Encryption struct {
	EncryptionOption string
	KmsKey           string
}

// Workgroup is the configuration of one workgroup.
type Workgroup struct {
	OutputLocation string
	Encryption     Encryption
	// Enforced makes the workgroup's settings override those of a request.
	Enforced bool
}

// Execution is an accepted query, with the settings that took effect.
type Execution struct {
	Statement  string
	CatalogID  string // the account whose Glue catalog resolves table names
	Encryption Encryption
}

// Fake serves Athena, and GetCallerIdentity of STS. Every accepted query succeeds with no rows.
// Set its fields only while no request is in flight.
type Fake struct {
	Workgroups map[string]Workgroup
	// DataCatalogs maps the name of each registered Glue data catalog to its catalog-id.
	DataCatalogs map[string]string
	// DeniedActions, such as "ListDataCatalogs", fail with AccessDeniedException.
	DeniedActions []string

	mu         sync.Mutex
	executions []Execution
}

// Start serves the fake on loopback until the test ends, and returns the endpoint URL.
func (f *Fake) Start(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	return server.URL
}

// GetExecutions returns the accepted queries, in order.
func (f *Fake) GetExecutions() []Execution {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.executions)
}

type request struct {
	QueryString, WorkGroup, QueryExecutionID, Name, NextToken string

	QueryExecutionContext struct{ Catalog string }
	ResultConfiguration   struct {
		OutputLocation          string
		EncryptionConfiguration Encryption
	}
}

// ServeHTTP implements [http.Handler].
func (f *Fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	action, isAthena := strings.CutPrefix(r.Header.Get("X-Amz-Target"), "AmazonAthena.")
	if !isAthena {
		fmt.Fprintf(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Account>%s</Account>"+
			"</GetCallerIdentityResult></GetCallerIdentityResponse>", CallerAccount)
		return
	}
	if slices.Contains(f.DeniedActions, action) {
		writeError(w, "AccessDeniedException", "not authorized to perform athena:"+action)
		return
	}
	var input request
	if err := json.NewDecoder(r.Body).Decode(&input); err != nil {
		writeError(w, "SerializationException", err.Error())
		return
	}
	body, err := f.runAction(action, input)
	if err != nil {
		writeError(w, "InvalidRequestException", err.Error())
		return
	}
	fmt.Fprint(w, body)
}

func writeError(w http.ResponseWriter, code, message string) {
	w.WriteHeader(http.StatusBadRequest)
	fmt.Fprintf(w, `{"__type":%q,"Message":%q}`, code, message)
}

// runAction returns the JSON response to the Athena action, or the message of an InvalidRequestException.
func (f *Fake) runAction(action string, input request) (body string, err error) {
	switch action {
	case "StartQueryExecution":
		return f.startQuery(input)
	case "GetQueryExecution":
		return f.describeExecution(input.QueryExecutionID)
	case "GetQueryResults":
		return `{"ResultSet":{"Rows":[]}}`, nil
	case "ListDataCatalogs":
		return f.listDataCatalogs(input.NextToken), nil
	case "GetDataCatalog":
		catalogID, err := f.getCatalogID(input.Name)
		return fmt.Sprintf(`{"DataCatalog":{"Name":%q,"Type":"GLUE","Parameters":{"catalog-id":%q}}}`,
			input.Name, catalogID), err
	}
	return "", fmt.Errorf("unsupported action %s", action)
}

// startQuery validates a StartQueryExecution request, records its execution, and returns the JSON response.
func (f *Fake) startQuery(input request) (body string, err error) {
	workgroup, exists := f.Workgroups[input.WorkGroup]
	requested := input.ResultConfiguration
	switch encryption := requested.EncryptionConfiguration; {
	case len(input.QueryString) > maxQueryBytes:
		return "", fmt.Errorf("queryString must have a length of at most %d", maxQueryBytes)
	case !exists:
		return "", fmt.Errorf("WorkGroup %s is not found", input.WorkGroup)
	case !slices.Contains([]string{"", "SSE_S3", "SSE_KMS", "CSE_KMS"}, encryption.EncryptionOption):
		return "", fmt.Errorf("unknown EncryptionOption %s", encryption.EncryptionOption)
	case strings.HasSuffix(encryption.EncryptionOption, "_KMS") != (encryption.KmsKey != ""):
		return "", fmt.Errorf("KmsKey %q does not match EncryptionOption %q", encryption.KmsKey, encryption.EncryptionOption)
	}
	if !workgroup.Enforced {
		workgroup.OutputLocation = cmp.Or(requested.OutputLocation, workgroup.OutputLocation)
		workgroup.Encryption = cmp.Or(requested.EncryptionConfiguration, workgroup.Encryption)
	}
	if workgroup.OutputLocation == "" {
		return "", fmt.Errorf("no output location is set for workgroup %s", input.WorkGroup)
	}
	catalogID, err := f.getCatalogID(cmp.Or(input.QueryExecutionContext.Catalog, defaultCatalog))
	if err != nil {
		return "", err
	}
	execution := Execution{Statement: input.QueryString, CatalogID: catalogID, Encryption: workgroup.Encryption}
	f.executions = append(f.executions, execution)
	return fmt.Sprintf(`{"QueryExecutionId":"%d"}`, len(f.executions)-1), nil
}

// describeExecution returns the JSON response to GetQueryExecution. An id is an index into f.executions.
func (f *Fake) describeExecution(id string) (body string, err error) {
	index, err := strconv.Atoi(id)
	if err != nil || index < 0 || index >= len(f.executions) {
		return "", fmt.Errorf("QueryExecution %s is not found", id)
	}
	configuration := "{}"
	if encryption := f.executions[index].Encryption; encryption != (Encryption{}) {
		configuration = fmt.Sprintf(`{"EncryptionConfiguration":{"EncryptionOption":%q,"KmsKey":%q}}`,
			encryption.EncryptionOption, encryption.KmsKey)
	}
	return fmt.Sprintf(`{"QueryExecution":{"StatementType":"DML","Status":{"State":"SUCCEEDED"},"ResultConfiguration":%s}}`,
		configuration), nil
}

// listDataCatalogs returns one data catalog per page. The token is that catalog's name.
func (f *Fake) listDataCatalogs(token string) string {
	names := append([]string{defaultCatalog}, slices.Sorted(maps.Keys(f.DataCatalogs))...)
	index := max(slices.Index(names, token), 0)
	page := fmt.Sprintf(`"DataCatalogsSummary":[{"CatalogName":%q,"Type":"GLUE"}]`, names[index])
	if index+1 < len(names) {
		page += fmt.Sprintf(`,"NextToken":%q`, names[index+1])
	}
	return "{" + page + "}"
}

// getCatalogID returns the account that owns the data catalog called name.
func (f *Fake) getCatalogID(name string) (string, error) {
	if name == defaultCatalog {
		return CallerAccount, nil
	}
	catalogID, exists := f.DataCatalogs[name]
	if !exists {
		return "", fmt.Errorf("DataCatalog %s is not found", name)
	}
	return catalogID, nil
}
