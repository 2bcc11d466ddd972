# Its interfaces and protocols are not written as on IOS.
intent: {role: "", supports: [], loopback: "", interfaces: [], ports: []}
