package live

import (
	"log"
	"sync"
)

// SetLog has a function told of each request that an API refuses or warns of, from any goroutine. Call it before
// the first request. By default warnings go to the standard logger.
func (c *Cloud) SetLog(write func(message string, refused bool)) { c.log.write = write }

// A requestLog passes on what an API says of requests.
type requestLog struct {
	write  func(message string, refused bool)
	warned sync.Map
}

func (l *requestLog) refuse(err error) {
	if l.write != nil {
		l.write(err.Error(), true)
	}
}

// warn passes on each warning once.
func (l *requestLog) warn(message string) {
	switch _, repeated := l.warned.LoadOrStore(message, true); {
	case repeated:
	case l.write != nil:
		l.write(message, false)
	default:
		log.Print("soaksim: warning: ", message)
	}
}
