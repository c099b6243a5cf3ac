package browsertest_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/soaksim/soaksim/internal/testutil/sample"
	"github.com/soaksim/soaksim/reports/internal/htmlreport"
	"github.com/soaksim/soaksim/result"
)

// fullReport returns a report with every part that a page can have.
func fullReport() *result.Report {
	frozen := sample.Run("frozen", nil, nil)
	frozen.Problems = []result.Problem{{Kind: result.Frozen, Message: "a lock is held across a call", Stack: "main.observe()"}}
	runs := []result.Run{sample.Leaky("expected", 3, result.Some), sample.Leaky("lost-reply", 60, result.None), frozen}
	for i, count := range []int{0, 30, 200, 400, 800, 1000} {
		counts, expect := sample.Counts{result.Leak: count}, sample.Expect{result.Leak: result.Any}
		runs = append(runs,
			sample.At(sample.Run("curve", counts, expect), "lag", fmt.Sprint(i, "s")),
			sample.At(sample.Run("map", counts, expect), "lag", fmt.Sprint(i%3, "s"), "grace", fmt.Sprint(i/3, "m")))
	}
	return sample.Report(runs...)
}

// findLowContrast is a script that lists the text that falls short of the 4.5 to 1 that WCAG asks for.
const findLowContrast = `(() => {
	const luminance = colour => colour.match(/[\d.]+/g).slice(0, 3).map(c => c / 255)
		.map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
		.reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
	const clear = 'rgba(0, 0, 0, 0)';
	const background = e => {
		const bar = e.matches('text.on') && e.parentElement.querySelector('path.bar.' + e.classList[1]);
		const colour = bar ? getComputedStyle(bar).fill : getComputedStyle(e).backgroundColor;
		return colour === clear ? background(e.parentElement) : colour;
	};
	return [...document.querySelectorAll('body *:not(title)')]
		.filter(e => [...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && n.data.trim()))
		.filter(e => {
			const pair = [getComputedStyle(e)[e.matches('text') ? 'fill' : 'color'], background(e)].map(luminance);
			return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05) < 4.5;
		}).map(e => e.outerHTML);
})()`

// findLabelCollisions is a script that lists the labels of drawings that overlap another, or run off the edge.
const findLabelCollisions = `[...document.querySelectorAll('svg')].flatMap(svg => {
	const labels = [...svg.querySelectorAll('text')].map(e => ({text: e.textContent, box: e.getBBox()}));
	const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < 10;
	const outside = a => a.x < 0 || a.x + a.width > svg.viewBox.baseVal.width || a.y + a.height > svg.viewBox.baseVal.height;
	return labels.filter(a => outside(a.box) || labels.some(b => a !== b && overlap(a.box, b.box))).map(a => a.text);
})`

var _ = Describe("the page in a browser", Label("browser"), Ordered, ContinueOnFailure, func() {
	var b *browser
	BeforeAll(func() { b = startBrowser() })

	// show opens the page of a report in a wide window, and returns its address.
	show := func(r *result.Report) string {
		GinkgoHelper()
		html, err := htmlreport.Render(r)
		Expect(err).NotTo(HaveOccurred())
		file := url.URL{Scheme: "file", Path: filepath.Join(GinkgoT().TempDir(), "report.html")}
		Expect(os.WriteFile(file.Path, html, 0o600)).To(Succeed())
		b.setWidth(1200)
		b.open(file.String())
		return file.String()
	}
	// texts returns the text of each element that matches a CSS selector.
	texts := func(selector string) []string {
		GinkgoHelper()
		return eval[[]string](b, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map(e => e.textContent)`)
	}
	unfold := func() { eval[chromedp.Void](b, `document.querySelectorAll('details').forEach(d => d.open = true)`) }

	It("loads nothing but itself, and breaks no rule of its own policy", func() {
		address := show(fullReport())
		Expect(b.activitySinceOpen().requestedURLs).To(ConsistOf(address))
		Expect(b.activitySinceOpen().logEntries).To(BeEmpty())
		Expect(eval[int](b, `document.styleSheets.length`)).To(Equal(1))
	})

	It("would not run a script that got in", func() {
		show(fullReport())
		Expect(eval[string](b, `new Promise(resolve => {
			window.ran = () => resolve('it ran');
			document.addEventListener('securitypolicyviolation', e => resolve(e.effectiveDirective));
			document.body.append(Object.assign(document.createElement('script'), {textContent: 'ran()'}));
		})`)).To(HavePrefix("script-src"))
		logEntries := func() []string { return b.activitySinceOpen().logEntries }
		Eventually(logEntries, browserTimeout).Should(ContainElement(ContainSubstring("Content Security Policy")))
	})

	It("gives verdicts and rates in words, the worst first", func() {
		show(fullReport())
		Expect(texts("h1")).To(ConsistOf("✕ failed"))
		Expect(texts("tbody .verdict")[:3]).To(Equal([]string{"✕ failed", "? undecided", "✓ passed"}))
		Expect(texts(".heat td.h5")).To(ConsistOf("100%99.6%..100%"))
		Expect(texts(".run.undecided pre")).To(ConsistOf("main.observe()"))
		Expect(texts(".tall tbody tr")).To(HaveLen(53))
		Expect(texts(".tall tbody tr")[0]).To(MatchRegexp(`vpc-0000 unexpected.*Network/main.*cloud.create by controller#1`))
	})

	It("can be read by keyboard alone", func() {
		show(fullReport())
		focused := func() string { return eval[string](b, `document.activeElement.textContent`) }
		for i := 0; i < 20 && focused() != "expected"; i++ {
			b.press(kb.Tab)
			Expect(eval[string](b, `getComputedStyle(document.activeElement).outlineStyle`)).To(Equal("solid"))
		}
		Expect(focused()).To(Equal("expected"))

		b.press(kb.Enter)
		Eventually(focused, browserTimeout).Should(HavePrefix("✓ passed expected"))
		timelineShows := `document.activeElement.closest('.run').querySelector('svg').checkVisibility()`
		Expect(eval[bool](b, timelineShows)).To(BeFalse())
		b.press(kb.Enter)
		Expect(eval[bool](b, timelineShows)).To(BeTrue())

		for _, next := range []string{"LEAK  vpc-0a1f", "Cloud: truth", "cloud.create -> vpc-0a1f"} {
			b.press(kb.Tab)
			Expect(focused()).To(ContainSubstring(next))
		}
	})

	DescribeTable("follows the reader's colour scheme, with enough contrast",
		func(scheme, background string) {
			b.preferColourScheme(scheme)
			show(fullReport())
			unfold()
			Expect(eval[string](b, `getComputedStyle(document.body).backgroundColor`)).To(Equal(background))
			Expect(eval[[]string](b, findLowContrast)).To(BeEmpty())
			show(sample.Audit("Subnet"))
			unfold()
			Expect(eval[[]string](b, findLowContrast)).To(BeEmpty())
		},
		Entry(nil, "light", "rgb(255, 255, 255)"),
		Entry(nil, "dark", "rgb(18, 22, 28)"),
	)

	It("keeps labels apart, however crowded the history", func() {
		r := fullReport()
		r.Runs[0].Failures = []result.Failure{sample.Churn(500)}
		show(r)
		unfold()
		Expect(texts(".timeline text")).To(ContainElement("vpc-0a1f: leaked"))
		Expect(eval[[]string](b, findLabelCollisions)).To(BeEmpty())
	})

	It("fits a phone, scrolling only its tables and drawings", func() {
		show(fullReport())
		b.setWidth(380)
		unfold()
		Expect(eval[int](b, `document.documentElement.scrollWidth`)).To(BeNumerically("<=", 380))
	})

	It("leads an audit with its causes, whose names stay text, and fits that on a phone too", func() {
		address := show(sample.Audit(sample.Markup))
		Expect(texts("h2")).To(Equal([]string{"Causes", "Covered on runtime"}))
		Expect(texts("tbody th a")).To(Equal([]string{"Each of Network and " + sample.Markup + " leaks", "Network halts"}))
		Expect(texts(".coverage td")).To(Equal([]string{"✓ held in 5 plays", "✓ held in 5 plays", "✕ failed: 1 3", "never reached"}))
		Expect(texts("img, script, [onerror]")).To(BeEmpty())
		Expect(b.activitySinceOpen().requestedURLs).To(ConsistOf(address))
		b.setWidth(380)
		Expect(eval[int](b, `document.documentElement.scrollWidth`)).To(BeNumerically("<=", 380))
	})

	It("shows markup in a name as text", func() {
		address := show(sample.WithUserText(sample.Markup))
		unfold()
		Expect(texts("img, script, [onerror]")).To(BeEmpty())
		for _, place := range []string{"title", "header code", "tbody a", "summary", "pre", "svg title", ".heat th", ".tall td", "li"} {
			Expect(texts(place)).To(ContainElement(ContainSubstring(sample.Markup)), place)
		}
		Expect(b.activitySinceOpen().requestedURLs).To(ConsistOf(address))
		Expect(b.activitySinceOpen().dialogs).To(BeEmpty())
	})
})
