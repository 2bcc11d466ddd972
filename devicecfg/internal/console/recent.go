package console

// Recent returns the end of what has come over the connection, an SSH client's own messages included.
func (c *Conn) Recent() string { return string(c.seen.recent) }
