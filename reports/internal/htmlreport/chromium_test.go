package htmlreport_test

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// patience bounds each exchange with the browser, on a machine that may be busy.
const patience = 2 * time.Minute

// A browser is one tab of a headless Chromium, driven by the DevTools protocol over a pair of pipes.
type browser struct {
	commands, replies *os.File
	reader            *bufio.Reader
	lastID            int
	session           string
	// events are those since the last page was opened.
	events []message
}

type params map[string]any

type message struct {
	ID     int
	Method string
	Params struct {
		Request struct{ URL string }
		Entry   struct{ Text string }
	}
	Result json.RawMessage
	Error  json.RawMessage
}

func findChromium() string {
	GinkgoHelper()
	names := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}
	if chosen := os.Getenv("CHROMIUM"); chosen != "" {
		names = []string{chosen}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("SOAKSIM_NO_BROWSER") != "" {
		Skip("make test found no Chromium, and says so")
	}
	Fail("found no Chromium: install it (on Debian, apt-get install chromium), or set $CHROMIUM to its path")
	return ""
}

func startBrowser() *browser {
	GinkgoHelper()
	// Not GinkgoT().TempDir, which fails if one of the browser's children is slow to let go.
	profile, err := os.MkdirTemp("", "soaksim-chromium")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { Eventually(os.RemoveAll, patience).WithArguments(profile).Should(Succeed()) })
	cmd := exec.Command(findChromium(),
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	theirCommands, commands, err := os.Pipe()
	Expect(err).NotTo(HaveOccurred())
	replies, theirReplies, err := os.Pipe()
	Expect(err).NotTo(HaveOccurred())
	cmd.ExtraFiles, cmd.Stderr, cmd.WaitDelay = []*os.File{theirCommands, theirReplies}, GinkgoWriter, time.Second
	Expect(cmd.Start()).To(Succeed())
	theirCommands.Close()
	theirReplies.Close()
	DeferCleanup(func() {
		commands.Close() // The browser takes this as the sign to quit.
		defer time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
		replies.Close()
	})

	b := &browser{commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	target := call[struct{ TargetID string }](b, "Target.createTarget", params{"url": "about:blank"})
	b.session = call[struct{ SessionID string }](b, "Target.attachToTarget", params{"targetId": target.TargetID, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Network", "Log"} {
		b.do(domain+".enable", params{})
	}
	b.do("Emulation.setFocusEmulationEnabled", params{"enabled": true})
	return b
}

func (b *browser) next() message {
	GinkgoHelper()
	Expect(b.replies.SetReadDeadline(time.Now().Add(patience))).To(Succeed())
	data, err := b.reader.ReadBytes(0)
	Expect(err).NotTo(HaveOccurred(), "the browser stopped answering")
	var m message
	Expect(json.Unmarshal(data[:len(data)-1], &m)).To(Succeed())
	if m.Method != "" {
		b.events = append(b.events, m)
	}
	return m
}

func call[T any](b *browser, method string, p params) (result T) {
	GinkgoHelper()
	b.lastID++
	command := params{"id": b.lastID, "method": method, "params": p}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	data, err := json.Marshal(command)
	Expect(err).NotTo(HaveOccurred())
	Expect(b.commands.Write(append(data, 0))).Error().NotTo(HaveOccurred())
	m := b.next()
	for m.ID != b.lastID {
		m = b.next()
	}
	Expect(string(m.Error)).To(BeEmpty(), method)
	Expect(json.Unmarshal(m.Result, &result)).To(Succeed())
	return result
}

func (b *browser) do(method string, p params) {
	GinkgoHelper()
	call[struct{}](b, method, p)
}

func eval[T any](b *browser, script string) T {
	GinkgoHelper()
	reply := call[struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}](b, "Runtime.evaluate", params{"expression": script, "returnByValue": true, "awaitPromise": true})
	Expect(string(reply.ExceptionDetails)).To(BeEmpty())
	return reply.Result.Value
}

func (b *browser) open(url string) {
	GinkgoHelper()
	b.events = nil
	b.do("Page.navigate", params{"url": url})
	Eventually(func() string {
		return eval[string](b, `document.readyState + " " + location.href`)
	}, patience).Should(Equal("complete " + url))
}

func (b *browser) press(key string) {
	GinkgoHelper()
	down := map[string]params{"Tab": {"windowsVirtualKeyCode": 9}, "Enter": {"windowsVirtualKeyCode": 13, "text": "\r"}}[key]
	down["type"], down["key"] = "keyDown", key
	b.do("Input.dispatchKeyEvent", down)
	b.do("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key})
}

// heard returns the events of one kind.
func (b *browser) heard(method string) []message {
	var found []message
	for _, m := range b.events {
		if m.Method == method {
			found = append(found, m)
		}
	}
	return found
}
