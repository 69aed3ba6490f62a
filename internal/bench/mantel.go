package main

func mantelJobs() []job { return nil }
