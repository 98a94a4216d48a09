// Package profiler turns timings into answers: what is slow, and whether an edit made it faster.
//
//   - To record: [New], [Now], [Recorder.Row], [Recorder.BeginTick], [Recorder.Record], [Recorder.EndTick].
//   - To read: [Recorder.Report], [Recorder.History], [Recorder.Recent], [Recorder.Lanes], [WriteTable].
//   - To trace: [Recorder.Trace].
//   - To fail a CI job: [ParseBudget], [Check].
//   - To set two builds against each other: [Compare], [WriteComparison].
//   - To read sampled stacks: [HotLines], [WriteHotLines], [WritePprof].
//   - To show memory: [Memory], [WriteMemory].
package profiler
