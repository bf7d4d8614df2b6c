package hive

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive/hiveserver"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/idle"
)

const testIdleTimeout = 300 * time.Millisecond

// emptyService finishes every statement, with no rows.
type emptyService struct{ hiveserver.TCLIService }

var (
	successStatus = &hiveserver.TStatus{}
	handleID      = &hiveserver.THandleIdentifier{GUID: []byte{1}, Secret: []byte{1}}
)

func (emptyService) OpenSession(
	context.Context, *hiveserver.TOpenSessionReq,
) (*hiveserver.TOpenSessionResp, error) {
	session := &hiveserver.TSessionHandle{SessionId: handleID}
	return &hiveserver.TOpenSessionResp{Status: successStatus, SessionHandle: session}, nil
}

func (emptyService) ExecuteStatement(
	context.Context, *hiveserver.TExecuteStatementReq,
) (*hiveserver.TExecuteStatementResp, error) {
	operation := &hiveserver.TOperationHandle{OperationId: handleID, HasResultSet: true}
	return &hiveserver.TExecuteStatementResp{Status: successStatus, OperationHandle: operation}, nil
}

func (emptyService) GetOperationStatus(
	context.Context, *hiveserver.TGetOperationStatusReq,
) (*hiveserver.TGetOperationStatusResp, error) {
	state := hiveserver.TOperationState_FINISHED_STATE
	return &hiveserver.TGetOperationStatusResp{Status: successStatus, OperationState: &state}, nil
}

func (emptyService) GetResultSetMetadata(
	context.Context, *hiveserver.TGetResultSetMetadataReq,
) (*hiveserver.TGetResultSetMetadataResp, error) {
	return &hiveserver.TGetResultSetMetadataResp{Status: successStatus, Schema: &hiveserver.TTableSchema{}}, nil
}

func (emptyService) FetchResults(
	context.Context, *hiveserver.TFetchResultsReq,
) (*hiveserver.TFetchResultsResp, error) {
	return &hiveserver.TFetchResultsResp{Status: successStatus}, nil
}

// readFrame returns the payload after a header that ends in its length, or nil at the end of the connection.
func readFrame(conn net.Conn, headerSize int) []byte {
	header := make([]byte, headerSize)
	if _, err := io.ReadFull(conn, header); err != nil {
		return nil
	}
	payload := make([]byte, binary.BigEndian.Uint32(header[headerSize-4:]))
	_, _ = io.ReadFull(conn, payload)
	return payload
}

// serveSession serves emptyService on conn, and accepts any credentials. It calls respond to send the response to
// method. A Close or Cancel call ends the connection.
func serveSession(ctx context.Context, conn net.Conn, method string, respond func(net.Conn, []byte)) {
	defer conn.Close()
	readFrame(conn, 5)
	readFrame(conn, 5)
	_, _ = io.WriteString(conn, "\x05\x00\x00\x00\x00")
	for {
		request := readFrame(conn, 4)
		if request == nil || bytes.Contains(request, []byte("Close")) || bytes.Contains(request, []byte("Cancel")) {
			return
		}
		input := &thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(request)}
		output := thrift.NewTMemoryBuffer()
		_, _ = hiveserver.NewTCLIServiceProcessor(emptyService{}).Process(ctx,
			thrift.NewTBinaryProtocolConf(input, nil), thrift.NewTBinaryProtocolConf(output, nil))
		frame := append(binary.BigEndian.AppendUint32(nil, uint32(output.Len())), output.Bytes()...)
		if bytes.Contains(request, []byte(method)) {
			respond(conn, frame)
		} else {
			_, _ = conn.Write(frame)
		}
	}
}

func TestOnlyAStallEndsAStatement(t *testing.T) {
	sendNothing := func(net.Conn, []byte) {}
	sendHalf := func(conn net.Conn, frame []byte) { _, _ = conn.Write(frame[:len(frame)/2]) }
	sendLate := func(conn net.Conn, frame []byte) {
		time.Sleep(2 * testIdleTimeout)
		_, _ = conn.Write(frame)
	}
	for _, c := range []struct {
		method          string
		respond         func(net.Conn, []byte)
		expectedTimeout bool
	}{
		{"OpenSession", sendNothing, true},
		{"ExecuteStatement", sendHalf, true},
		{"GetOperationStatus", sendNothing, true},
		{"FetchResults", sendHalf, true},
		{"ExecuteStatement", sendLate, false},
		{"FetchResults", sendLate, false},
	} {
		t.Run(c.method, func(t *testing.T) {
			t.Parallel()
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close()
			go func() {
				for {
					conn, err := listener.Accept()
					if err != nil {
						return
					}
					go serveSession(t.Context(), conn, c.method, c.respond)
				}
			}()
			client := New(engine.Server{Address: listener.Addr().String(), User: "test"})
			client.idleTimeout = testIdleTimeout
			// With a deadline, Thrift repeats a read that timed out.
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			_, err = client.Query(ctx, "SELECT 1", new(engine.Result))
			if idle.IsTimeout(err) != c.expectedTimeout || !c.expectedTimeout && err != nil {
				t.Errorf("Query returned %v, expected a timeout: %t", err, c.expectedTimeout)
			}
		})
	}
}
