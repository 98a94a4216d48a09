package main

import "fmt"

func Example() {
	fmt.Println(run(1))
	// Output:
	// running generation 1
	// 0.4 s: ball 1v1 bounces at 4.4 m/s
	// 0.9 s: ball 2v1 bounces at 8.8 m/s
	// bounces: 2
	// <nil>
}
