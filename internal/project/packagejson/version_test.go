package packagejson

import "testing"

func TestAdmitsTypeScript(t *testing.T) {
	for versions, want := range map[string]bool{
		"*": true, ">=4.2": true, ">= 4.2 < 6": true, "<=5.9": true, "5.x": true, "^5.1": true, "~5.9.1": true, "<4 || >5.0": true,
		"<=5.0": false, ">5.9": false, ">=4 <5": false, "4.x": false, "^4.1": false, "~5.1": false,
	} {
		if got := AdmitsTypeScript(versions); got != want {
			t.Errorf("AdmitsTypeScript(%q) = %v", versions, got)
		}
	}
}
