package browsertest_test

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// browserTimeout bounds each exchange with the browser, on a machine that may be busy.
const browserTimeout = 2 * time.Minute

// A browser is one tab of a headless Chromium.
type browser struct {
	// tab is the chromedp context of the tab.
	tab context.Context

	// mu guards activity, which chromedp's own goroutine writes.
	mu       sync.Mutex
	activity pageActivity
}

// A pageActivity is what a page has done since it was opened.
type pageActivity struct {
	requestedURLs []string
	// logEntries are the browser's own messages, such as violations of the page's security policy.
	logEntries []string
	// dialogs are the messages of the alerts that scripts opened.
	dialogs []string
}

// findChromium returns the path of the browser. If there is none it fails the
// test, or skips it if $SOAKSIM_NO_BROWSER is set.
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

// startBrowser starts a Chromium that stays off the network, and stops it when the calling container ends.
func startBrowser() *browser {
	GinkgoHelper()
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(findChromium()),
		chromedp.CombinedOutput(GinkgoWriter),
		// chromedp.Headless would also hide scrollbars, which take room on a narrow screen.
		chromedp.Flag("headless", true),
		chromedp.DisableGPU,
		chromedp.NoFirstRun,
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		// Chromium refuses to start as root with its sandbox. Everyone else keeps it.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	DeferCleanup(stopBrowser)
	tab, closeTab := chromedp.NewContext(allocator)
	DeferCleanup(closeTab)

	// The first call starts the browser, which lives as long as that call's context.
	// A deadline on the context would end it later on, so a timer bounds the start.
	startTimer := time.AfterFunc(browserTimeout, stopBrowser)
	defer startTimer.Stop()
	b := &browser{tab: tab}
	Expect(chromedp.Listen(tab, b.recordEvent)).To(Succeed(), "Chromium did not start")
	DeferCleanup(b.quit)

	// Focus styles apply only in a focused window, which a headless one may not be.
	run(b, command(emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	return b
}

// quit asks the browser to exit. One that is only killed leaves a folder in the temporary directory.
func (b *browser) quit() error {
	ctx, cancel := context.WithTimeout(b.tab, browserTimeout)
	defer cancel()
	return chromedp.Cancel(ctx)
}

// recordEvent notes the DevTools events that make up a pageActivity.
func (b *browser) recordEvent(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		b.activity.requestedURLs = append(b.activity.requestedURLs, event.Request.URL)
	case *log.EventEntryAdded:
		b.activity.logEntries = append(b.activity.logEntries, event.Entry.Text)
	case *page.EventJavascriptDialogOpening:
		b.activity.dialogs = append(b.activity.dialogs, event.Message)
	}
}

// activitySinceOpen returns what the current page has done so far.
func (b *browser) activitySinceOpen() pageActivity {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.activity
}

// open loads a page, and forgets the activity of the previous one.
func (b *browser) open(url string) {
	GinkgoHelper()
	b.mu.Lock()
	b.activity = pageActivity{}
	b.mu.Unlock()
	run(b, chromedp.Navigate(url))
	Expect(eval[string](b, `document.readyState + " " + location.href`)).To(Equal("complete " + url))
}

// press presses and releases a key, such as kb.Tab. Like a real keyboard, it sends the
// key's text as part of the press. chromedp.KeyEvent sends the text afterwards, so
// that Enter on a link would also activate the element to which the link moves the focus.
func (b *browser) press(name string) {
	GinkgoHelper()
	key := kb.Keys[rune(name[0])]
	run(b, command(input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeKeyDown, Key: key.Key, Text: key.Text, WindowsVirtualKeyCode: key.Windows,
	}))
	run(b, command(input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: key.Key}))
}

// setWidth sets the width of the window, in CSS pixels.
func (b *browser) setWidth(width int64) {
	GinkgoHelper()
	const height = 900
	run(b, chromedp.EmulateViewport(width, height))
}

// preferColourScheme tells pages that the reader prefers "light" or "dark".
func (b *browser) preferColourScheme(scheme string) {
	GinkgoHelper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	run(b, command(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}))
}

// eval runs a script in the page and returns its value, or that of the promise that it gives.
func eval[T any](b *browser, script string) T {
	GinkgoHelper()
	return run(b, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// run performs an action in the tab, and fails the test if it fails or times out.
func run[T any](b *browser, action chromedp.Action[T]) T {
	GinkgoHelper()
	ctx, cancel := context.WithTimeout(b.tab, browserTimeout)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	Expect(err).NotTo(HaveOccurred())
	return value
}

// command makes an action of a DevTools command for which chromedp has none.
func command[P, R any](cmd cdp.Command[P, R], params P) chromedp.Action[R] {
	return func(ctx context.Context, tab *chromedp.Target) (R, error) {
		return cdp.Call(ctx, tab, cmd, params)
	}
}
