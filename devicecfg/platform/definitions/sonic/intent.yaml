# Its interfaces and protocols are not written as on the platform that it is like.
intent: {role: "", supports: [], loopback: "", interfaces: [], ports: []}
