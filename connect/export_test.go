package connect

import "time"

// SetIdleTimeout sets the idle timeout of every AWS client. Call it before the first client is created.
func (c *Connector) SetIdleTimeout(timeout time.Duration) { c.idleTimeout = timeout }
