package devicecfg_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gns3kit/gns3kit/api-tests/fakedevice"
	"github.com/gns3kit/gns3kit/devicecfg"
)

const route = "ip route 192.0.2.0 255.255.255.0 Null0"

func awaitEnter(c *console) {
	for key := c.ReadKey(); key != '\r'; {
		key = c.ReadKey()
	}
	c.Print("\n")
}

func TestCase01SilentConsole(t *testing.T) {
	t.Run("nothing on connect", func(t *testing.T) {
		split(t, fakedevice.Options{Silent: true, IgnoreLF: true, Boot: awaitEnter}, func(r *rig) { r.pushes(route) })
	})
	t.Run("asks for Return", func(t *testing.T) {
		boot := func(c *console) { c.Print("Hit RETURN to begin\n"); awaitEnter(c) }
		split(t, fakedevice.Options{IgnoreLF: true, Boot: boot}, func(r *rig) { r.pushes(route) })
	})
	t.Run("stays mute", func(t *testing.T) {
		boot := func(c *console) { c.Print("Loading the kernel\n"); c.Pause(time.Hour) }
		split(t, fakedevice.Options{Boot: boot}, func(r *rig) {
			r.failed(r.push(route), 0, "no prompt", "Loading the kernel")
			if enters := strings.Count(r.device.Keys(), "\r"); enters == 0 || enters > 5 {
				r.Errorf("pressed Enter %d times", enters)
			}
		})
	})
}

// GNS3 replays a console's boot output, which on a slow link comes only after our first key.
func TestALateGreetingCostsNoWait(t *testing.T) {
	boot := func(c *console) {
		c.Pause(100 * time.Millisecond)
		c.Print("Welcome\nr1#")
		c.Pause(100 * time.Millisecond)
		c.DropKeys()
		c.Print("\n")
	}
	inBubble(t, fakedevice.Options{Boot: boot}, func(r *rig) {
		r.pushes(route)
		if cancels := strings.Count(r.device.Keys(), "\x12"); cancels != 1 || !strings.Contains(r.device.Keys(), "\x15  ") {
			r.Errorf("the fresh prompt was not tried at once")
		}
	})
}

func TestCase02DoubleEnter(t *testing.T) {
	const remove = "no username demo"
	options := fakedevice.Options{DoubleEnter: true, Boot: prints("r1#\nr1#\nr1#\n"), Commands: handlers{remove: func(c *console) {
		if c.Confirm("Remove demo? [confirm]") {
			c.Apply(remove)
		}
	}}}
	split(t, options, func(r *rig) {
		r.failed(r.push(route, remove), 2, "[confirm]")
		r.applied(route)
	})
}

func TestCase03SetupDialog(t *testing.T) {
	insist := func(c *console, question, wanted string) {
		for answer := ""; answer != wanted; {
			if answer, _ = c.Ask(question); answer != "" && answer != wanted {
				c.Apply("dialog: " + answer)
			}
		}
	}
	boot := func(c *console) {
		insist(c, "Run first-time setup? [yes/no]: ", "no")
		insist(c, "Would you like to terminate autoinstall? [yes]: ", "yes")
		c.Pause(8 * time.Second)
		c.Print("\nPress RETURN to get started!\n")
		awaitEnter(c)
	}
	for _, silent := range []bool{false, true} {
		split(t, fakedevice.Options{Silent: silent, Boot: boot}, func(r *rig) { contains(r.T, notes(r.pushes(route)), "first-time setup") })
	}
}

func logIn(c *console) {
	for {
		c.Print("Last login: ")
		c.Pause(time.Second)
		c.Print("never\n")
		name, _ := c.Ask("r1 login: ")
		if name == "" {
			continue
		}
		if password, _ := c.Ask("Password: "); name == "admin" && password == "hunter2" {
			return
		}
		c.Apply("refused " + name)
		c.Pause(3 * time.Second)
		c.Print("Login incorrect\n")
	}
}

func TestCase04Login(t *testing.T) {
	login := devicecfg.Login{Username: "admin", Password: "hunter2", Enable: "open sesame"}
	passwordOnly := func(c *console) {
		for password := ""; password != "hunter2"; {
			password, _ = c.AskSecret("Password: ")
		}
	}
	for name, options := range map[string]fakedevice.Options{
		"name and password": {Boot: logIn, Enable: "open sesame"},
		"only a password":   {Boot: passwordOnly},
		"unseen":            {Boot: passwordOnly, Silent: true},
		"logged in":         {},
	} {
		t.Run(name, func(t *testing.T) {
			split(t, options, func(r *rig) {
				r.target.Login = login
				if result := fmt.Sprintf("%+v", r.pushes("username demo password hunter2")); strings.Contains(result, "hunter2") || strings.Contains(result, "sesame") {
					r.Errorf("a secret shows in %s", result)
				}
			})
		})
	}
	t.Run("refused once", func(t *testing.T) {
		split(t, fakedevice.Options{Boot: logIn}, func(r *rig) {
			r.target.Login = devicecfg.Login{Username: "admin", Password: "wrong-one"}
			r.failed(r.push(route), 0, "refused the user name or password")
			r.applied("refused admin")
		})
	})
	t.Run("none given", func(t *testing.T) {
		split(t, fakedevice.Options{Boot: logIn}, func(r *rig) { r.failed(r.push(route), 0, "give a username") })
	})
	t.Run("wrong enable secret", func(t *testing.T) {
		split(t, fakedevice.Options{Enable: "open sesame"}, func(r *rig) {
			r.target.Login.Enable = "guess"
			r.failed(r.push(route), 0, "refused the enable secret")
			equal(r.T, strings.Count(r.device.Keys(), "guess"), 1)
			contains(r.T, notes(r.succeeded(r.show("show version"))), "unprivileged")
			r.succeeded(r.show("show version"))
			equal(r.T, strings.Count(r.device.Keys(), "guess"), 2)
		})
	})
}

func TestCase05ForcedPasswordChange(t *testing.T) {
	forced := fakedevice.Options{Boot: func(c *console) {
		for {
			password, _ := c.AskSecret("Choose a new password: ")
			if c.Apply("offered " + password); len(password) < 8 {
				c.Print("Too weak\n")
			} else if again, _ := c.AskSecret("Retype new password: "); again == password {
				return
			}
		}
	}}
	t.Run("none given", func(t *testing.T) {
		split(t, forced, func(r *rig) {
			r.target.Login.Password = "the old one"
			r.failed(r.push(route), 0, "demands a new password")
			r.applied()
		})
	})
	t.Run("too weak", func(t *testing.T) {
		split(t, forced, func(r *rig) {
			r.target.Login.NewPassword = "abc"
			r.failed(r.push(route), 0, "refused the new password", "Too weak")
			r.applied("offered abc")
		})
	})
	t.Run("accepted", func(t *testing.T) {
		split(t, forced, func(r *rig) {
			r.target.Login.NewPassword = "long enough"
			r.succeeded(r.push(route))
			r.applied("offered long enough", route)
		})
	})
	t.Run("optional", func(t *testing.T) {
		split(t, fakedevice.Options{Boot: func(c *console) {
			if answer, _ := c.Ask("The password needs to be changed. Change now? [Y/N]: "); answer != "n" {
				c.Apply("changed")
			}
		}}, func(r *rig) { r.pushes(route) })
	})
}

func TestCase06LeftInSomeState(t *testing.T) {
	for name, state := range map[string]struct {
		boot func(*console)
		note string
	}{
		"submode":    {func(c *console) { c.Mode = "config-if" }, "was in configuration mode"},
		"half typed": {func(c *console) { c.Line = []byte("relo") }, ""},
		"both":       {func(c *console) { c.Mode, c.Line = "config-if", []byte("shutdown") }, "was in configuration mode"},
		"pager":      {func(c *console) { c.Page(strings.Repeat("row\n", 500)) }, ""},
		"confirm": {func(c *console) {
			if c.Confirm("Proceed with reload? [confirm]") {
				c.Apply("reload")
			}
		}, ""},
		"default answer": {func(c *console) {
			if _, entered := c.Ask("Erase which file [startup-config]? "); entered {
				c.Apply("erase")
			}
		}, ""},
	} {
		for _, silent := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " unseen=", silent), func(t *testing.T) {
				split(t, fakedevice.Options{Silent: silent, Boot: state.boot}, func(r *rig) {
					contains(r.T, notes(r.pushes(route)), state.note)
					if entered := strings.Join(r.device.Entered(), "\n"); strings.Contains(entered, "relo") || strings.Contains(entered, "shutdown") {
						r.Errorf("entered %q", entered)
					}
				})
			})
		}
	}
	t.Run("between two calls", func(t *testing.T) {
		split(t, fakedevice.Options{}, func(r *rig) {
			r.succeeded(r.show("show version"))
			r.device.Type("configure terminal\rinterface e0\rshutdown")
			time.Sleep(time.Second)
			r.succeeded(r.push(route))
			r.applied("interface e0", route)
		})
	})
}

func TestCase07StartedIsNotReady(t *testing.T) {
	wait := func(r *rig, timeout time.Duration) devicecfg.Result {
		return r.one(r.pool.Wait(r.Context(), []devicecfg.Target{r.target}, devicecfg.Batch{Timeout: timeout}))
	}
	t.Run("countdown", func(t *testing.T) {
		split(t, fakedevice.Options{Boot: func(c *console) {
			c.Print("r1#\nRestarting\nHit any key to stop autoboot:  9")
			for left := 8; left >= 0; left-- {
				c.Pause(time.Second)
				c.Print(fmt.Sprint("\b", left))
			}
			if c.KeyWaiting() {
				c.Apply("boot interrupted")
			}
			c.Print("\nLoading....")
			c.Pause(90 * time.Second)
			c.Print("\n")
		}}, func(r *rig) {
			start := time.Now()
			equal(r.T, r.succeeded(wait(r, 0)).Output, "r1#")
			r.applied()
			if waited := time.Since(start); waited < 99*time.Second {
				r.Errorf("ready after %s, before the boot had ended", waited)
			}
		})
	})
	t.Run("stale prompt", func(t *testing.T) {
		split(t, fakedevice.Options{Boot: func(c *console) { c.Print("r1#"); c.Pause(time.Hour) }}, func(r *rig) {
			r.failed(wait(r, 20*time.Second), 0, "no prompt within 20s", "r1#")
		})
	})
	t.Run("boot loader", func(t *testing.T) {
		split(t, fakedevice.Options{Boot: func(c *console) { c.Ask("boot> ") }}, func(r *rig) {
			r.failed(wait(r, 0), 0, "boot loader")
			equal(r.T, r.device.Keys(), "")
		})
	})
}

func TestCase08NoSideEffects(t *testing.T) {
	split(t, fakedevice.Options{}, func(r *rig) {
		r.succeeded(r.show("show version"))
		contains(r.T, notes(r.succeeded(r.push("interface e0", "exit", "exit", "exit", "logout"))), `line 4 "exit" was not sent`)
		r.pool.Close()
		r.applied("interface e0")
		equal(r.T, r.device.Entered(), []string{"terminal length 0", "show version", "configure terminal", "interface e0", "exit", "exit"})
		equal(r.T, r.device.Connections(), 1)
	})
}
