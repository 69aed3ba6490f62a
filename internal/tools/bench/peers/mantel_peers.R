# Prints the seconds that vegan or ecodist takes for a first call: mantel_peers.R JOB FOLDER SIZE.
args <- commandArgs(trailingOnly = TRUE)
package <- if (args[1] %in% c("regress", "controlled", "limits", "ecodist_program")) "ecodist" else "vegan"
suppressPackageStartupMessages(library(package, character.only = TRUE))
n <- as.integer(args[3])
m <- lapply(Sys.glob(file.path(args[2], "*.f64")), function(path) {
  structure(readBin(path, "double", n * (n - 1) / 2, endian = "little"), Size = n, class = "dist")
})
from_csv <- function(name) as.dist(read.csv(file.path(args[2], paste0(name, ".csv")), row.names = 1))
work <- switch(args[1],
  missing = function() mantel(m[[1]], m[[2]], na.rm = TRUE),
  ecodist_program = function() {
    x <- from_csv("x"); y <- from_csv("y"); z <- from_csv("z")
    list(mantel(x ~ y + z, nperm = 1000), MRM(x ~ y + z, nperm = 1000))
  },
  vegan_program = function() {
    x <- from_csv("x"); y <- from_csv("y")
    png(file.path(args[2], "vegan.png"))
    hist(mantel(x, y)$perm)
    plot(mantel.correlog(x, y))
    dev.off()
  },
  partial = function() mantel.partial(m[[1]], m[[2]], m[[3]]),
  strata = function() mantel(m[[1]], m[[2]], strata = seq_len(n) %% 5),
  correlogram = function() mantel.correlog(m[[1]], m[[2]]),
  regress = function() MRM(m[[1]] ~ m[[2]] + m[[3]] + m[[4]], nperm = 1000),
  controlled = function() mantel(m[[1]] ~ m[[2]] + m[[3]] + m[[4]], nperm = 1000, nboot = 0),
  limits = function() mantel(m[[1]] ~ m[[2]], nperm = 0)
)
invisible(gc())
start <- Sys.time()
invisible(work())
cat(as.numeric(Sys.time() - start, units = "secs"))
