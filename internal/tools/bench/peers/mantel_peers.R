# Prints the seconds that vegan takes: mantel_peers.R JOB FOLDER SIZE.
suppressPackageStartupMessages(library(vegan))
args <- commandArgs(trailingOnly = TRUE)
n <- as.integer(args[3])
m <- lapply(Sys.glob(file.path(args[2], "*.f64")), function(path) {
  structure(readBin(path, "double", n * (n - 1) / 2, endian = "little"), Size = n, class = "dist")
})
work <- switch(args[1],
  partial = function() mantel.partial(m[[1]], m[[2]], m[[3]]),
  strata = function() mantel(m[[1]], m[[2]], strata = seq_len(n) %% 5),
  correlogram = function() mantel.correlog(m[[1]], m[[2]])
)
time <- function() system.time(work())[["elapsed"]]
first <- time()
cat(if (first > 2) first else median(replicate(3, time())))
