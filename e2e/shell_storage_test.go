package e2e


func (s *server) kill() {
	_ = s.Process.Kill()
	_ = s.Wait()
}
