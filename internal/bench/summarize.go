package main

func summarizeJobs() []job { return nil }
