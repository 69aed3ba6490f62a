package main

func dsirJobs() []job { return nil }
