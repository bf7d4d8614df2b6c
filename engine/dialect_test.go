package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/s3hive/s3hive/ddl"
	"github.com/s3hive/s3hive/engine"
)

// stubEngine records each statement and returns queryErr for it.
type stubEngine struct {
	engine.Engine
	dialect    ddl.Dialect
	queryErr   error
	statements []string
}

func (e *stubEngine) Dialect() ddl.Dialect { return e.dialect }

func (e *stubEngine) Query(_ context.Context, statement string, _ engine.Receiver) (engine.Stats, error) {
	e.statements = append(e.statements, statement)
	return engine.Stats{}, e.queryErr
}

func TestDetectDialect(t *testing.T) {
	errNetwork := errors.New("connection lost")
	rejection := fmt.Errorf("wrapped: %w", &engine.Error{Message: "Invalid function"})
	probe := []string{ddl.SparkProbe}
	for _, c := range []struct {
		server             stubEngine
		expectedDialect    ddl.Dialect
		expectedErr        error
		expectedStatements []string
	}{
		{stubEngine{dialect: ddl.Hive}, ddl.Spark, nil, probe},
		{stubEngine{dialect: ddl.Hive, queryErr: rejection}, ddl.Hive, nil, probe},
		{stubEngine{dialect: ddl.Hive, queryErr: errNetwork}, ddl.Hive, errNetwork, probe},
		{stubEngine{dialect: ddl.Spark}, ddl.Spark, nil, nil},
		{stubEngine{dialect: ddl.Trino}, ddl.Trino, nil, nil},
		{stubEngine{dialect: ddl.Athena}, ddl.Athena, nil, nil},
	} {
		actual, err := engine.DetectDialect(t.Context(), &c.server)
		if actual != c.expectedDialect || !errors.Is(err, c.expectedErr) {
			t.Errorf("%+v: DetectDialect = %s, %v; expected %s, %v", c.server, actual, err, c.expectedDialect, c.expectedErr)
		}
		if !slices.Equal(c.server.statements, c.expectedStatements) {
			t.Errorf("%s: the statements were %q, expected %q", c.server.dialect, c.server.statements, c.expectedStatements)
		}
	}
}
