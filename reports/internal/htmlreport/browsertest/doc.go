// Package browsertest holds the tests that open report.html in a headless Chromium.
// It is a module of its own so that users of soaksim do not inherit chromedp.
//
// The tests look for Chromium at $CHROMIUM, or else on the PATH. Without it they
// fail, unless $SOAKSIM_NO_BROWSER is set. "make test" sets that variable when it
// finds no browser, and then ends by saying that the page was not tested.
package browsertest
