class Earlier: pass
