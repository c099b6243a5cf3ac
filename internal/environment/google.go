package environment

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"
)

// googleCredentials are a user's, since those of a service account need a private key.
const googleCredentials = `{"type": "authorized_user", "project_id": "soaksim", "client_id": "soaksim", "client_secret": "soaksim", "refresh_token": "soaksim"}`

// googleCredentialsFile returns the path of the dummy credentials, which Google's libraries take only from a
// file. All of a user's runs share one, so that none has to clean up. If it cannot be written, the path is of a
// file that does not exist: those libraries then fail with that path, and no other controller is held up.
var googleCredentialsFile = sync.OnceValue(func() string {
	path, err := filepath.Abs(filepath.Join(os.TempDir(), fmt.Sprintf("soaksim-dummy-google-credentials-%d.json", os.Getuid())))
	if err != nil || renameio.WriteFile(path, []byte(googleCredentials), 0o600) != nil {
		return "/nonexistent/soaksim-needs-a-writable-TMPDIR-for-dummy-credentials"
	}
	return path
})
