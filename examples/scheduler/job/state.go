package job

import "github.com/looplab/fsm"

const (
	Queued   = "Queued"
	Running  = "Running"
	Retrying = "Retrying"
	Done     = "Done"
	Failed   = "Failed"
)

// NewState returns the state machine of one job.
func NewState() *fsm.FSM {
	return fsm.NewFSM(Queued, fsm.Events{
		{Name: "start", Src: []string{Queued}, Dst: Running},
		{Name: "finish", Src: []string{Running}, Dst: Done},
		{Name: "fail", Src: []string{Running}, Dst: Retrying},
		{Name: "retry", Src: []string{Retrying}, Dst: Queued},
		{Name: "give up", Src: []string{Retrying}, Dst: Failed},
		{Name: "expire", Src: []string{Queued}, Dst: Failed},
	}, fsm.Callbacks{})
}
