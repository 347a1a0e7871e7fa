// Package bench times esvue beside its peers, which it installs from npm. It holds benchmarks only, for Linux on x64:
//
//	go test ./bench -bench . -benchtime 3x -timeout 0
//
// With -chart=FILE it also draws the comparisons as an SVG.
package bench
