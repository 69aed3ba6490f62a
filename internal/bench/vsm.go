package main

func vsmJobs() []job { return nil }
