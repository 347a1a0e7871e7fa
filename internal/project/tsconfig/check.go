package tsconfig

import "github.com/esvue/esvue/internal/project/jsonc"

// Check refuses the configs of an absolute folder if any, or any that they extend or refer to, is unsafe for esbuild
// to read: see jsonc.Check.
func (c *Cache) Check(dir string) error {
	for _, config := range c.Project(dir) {
		for _, path := range config.Sources {
			doc := c.document(path)
			if len(doc.errors) == 0 {
				continue
			}
			if err := jsonc.Check(doc.file); err != nil {
				return err
			}
		}
	}
	return nil
}
