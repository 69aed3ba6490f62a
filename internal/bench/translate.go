package main

func translateJobs() []job { return nil }
