package hive

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/beltran/gohive"
	"github.com/beltran/gohive/hiveserver"

	"github.com/s3hive/s3hive/engine"
	"github.com/s3hive/s3hive/internal/fault"
	"github.com/s3hive/s3hive/internal/idle"
)

const (
	// sessionTimeout limits both connecting with authentication, and closing a session with its operation.
	sessionTimeout = 10 * time.Second
	maxFrameBytes  = 1 << 30
)

// connection is an authenticated Thrift connection.
type connection struct {
	socket *idle.Conn
	client *hiveserver.TCLIServiceClient
}

// dialServer connects to server and authenticates with SASL PLAIN. I/O on the connection fails once it has
// transferred no data for idleTimeout.
func dialServer(ctx context.Context, server engine.Server, idleTimeout time.Duration) (*connection, error) {
	ctx, cancel := context.WithTimeout(ctx, sessionTimeout)
	defer cancel()
	dialContext := (&net.Dialer{}).DialContext
	if server.TLS != nil {
		dialContext = (&tls.Dialer{Config: server.TLS}).DialContext
	}
	conn, err := dialContext(ctx, "tcp", server.Address)
	if err != nil {
		return nil, fault.Service("connect to HiveServer2 at %s: %w", server.Address, err).
			WithHint("check the host, the port and ?tls=true")
	}
	socket := idle.NewConn(conn, idleTimeout)
	// Thrift ignores ctx, so only closing the socket interrupts the authentication.
	stopWatching := context.AfterFunc(ctx, func() { socket.Close() })
	defer stopWatching()

	config := &thrift.TConfiguration{MaxMessageSize: maxFrameBytes}
	// A server that does not check passwords still rejects an empty one.
	credentials := map[string]string{"username": server.User, "password": cmp.Or(server.Password, "none")}
	thriftSocket := thrift.NewTSocketFromConnConf(socket, config)
	transport, err := gohive.NewTSaslTransport(thriftSocket, "", "PLAIN", credentials, maxFrameBytes)
	if err == nil {
		err = transport.Open()
	}
	if err != nil {
		socket.Close()
		return nil, fault.Service("log in to HiveServer2 at %s as %s: %s",
			server.Address, fault.Quote(server.User), fault.Printable(err.Error())).
			WithHint("check the user in the URL, S3HIVE_PASSWORD and ?tls=true; " +
				"Kerberos and HTTP transport are not supported")
	}
	client := hiveserver.NewTCLIServiceClientFactory(transport, thrift.NewTBinaryProtocolFactoryConf(config))
	return &connection{socket: socket, client: client}, nil
}

func (c *connection) openSession(ctx context.Context, user string) (*hiveserver.TSessionHandle, error) {
	response, err := c.client.OpenSession(ctx, &hiveserver.TOpenSessionReq{
		ClientProtocol: hiveserver.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V6, Username: &user,
	})
	if err := checkResponse(response, err); err != nil {
		return nil, err
	}
	return response.SessionHandle, nil
}

// closeOperation releases the server's resources for operation, which has finished or failed.
func (c *connection) closeOperation(ctx context.Context, operation *hiveserver.TOperationHandle) error {
	return checkResponse(c.client.CloseOperation(ctx, &hiveserver.TCloseOperationReq{OperationHandle: operation}))
}

// closeSession cancels operation unless it is nil, and then closes session and the socket, within sessionTimeout.
// It performs all three steps even after a failure, and returns the first error.
func (c *connection) closeSession(
	ctx context.Context, session *hiveserver.TSessionHandle, operation *hiveserver.TOperationHandle,
) error {
	defer c.socket.Close()
	timer := time.AfterFunc(sessionTimeout, func() { c.socket.Close() })
	defer timer.Stop()

	var cancelErr error
	if operation != nil {
		request := &hiveserver.TCancelOperationReq{OperationHandle: operation}
		cancelErr = checkResponse(c.client.CancelOperation(ctx, request))
	}
	closeErr := checkResponse(c.client.CloseSession(ctx, &hiveserver.TCloseSessionReq{SessionHandle: session}))
	return cmp.Or(cancelErr, closeErr)
}
