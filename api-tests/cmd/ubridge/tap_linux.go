package main

import (
	"net"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// createTap makes a TAP device in the network namespace of a process. It lasts until the file is closed.
func createTap(pid, name string, mac net.HardwareAddr) (device *os.File, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // Never unlocked, so the thread ends with this goroutine, and its namespace with it.
		if err = enterNetwork(pid); err == nil {
			device, err = openTap(name, mac)
		}
	}()
	<-done
	return device, err
}

func enterNetwork(pid string) error {
	namespace, err := os.Open("/proc/" + pid + "/ns/net")
	if err != nil {
		return err
	}
	defer namespace.Close()
	return unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET)
}

func openTap(name string, mac net.HardwareAddr) (*os.File, error) {
	request, err := unix.NewIfreq(name)
	if err != nil {
		return nil, err
	}
	request.SetUint16(unix.IFF_TAP | unix.IFF_NO_PI)
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	if err = unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err == nil && mac != nil {
		err = setMAC(fd, mac)
	}
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

func setMAC(fd int, mac net.HardwareAddr) error {
	// A struct ifreq that holds a hardware address, for which package unix has no setter.
	var request struct {
		name    [unix.IFNAMSIZ]byte
		family  uint16
		address [22]byte
	}
	request.family = unix.ARPHRD_ETHER
	copy(request.address[:], mac)
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), unix.SIOCSIFHWADDR, uintptr(unsafe.Pointer(&request))); errno != 0 {
		return errno
	}
	return nil
}
