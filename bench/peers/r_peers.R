# Times one R peer: r_peers.R TASK FOLDER. Arrays come and go as .npy files of doubles.
arguments <- commandArgs(TRUE)
path <- function(name) file.path(arguments[2], name)

read_npy <- function(name) {
  file <- file(path(name), "rb")
  on.exit(close(file))
  header <- rawToChar(readBin(file, "raw", 128)[-(1:10)])
  shape <- as.integer(regmatches(header, regexec("\\((\\d+), (\\d+)\\)", header))[[1]][-1])
  matrix(readBin(file, "double", prod(shape)), shape[1], byrow = TRUE)
}

write_npy <- function(x, name) {
  file <- file(path(name), "wb")
  on.exit(close(file))
  header <- sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", nrow(x), ncol(x))
  start <- c(as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, 118, 0)))
  writeBin(c(start, charToRaw(sprintf("%-117s\n", header))), file)
  writeBin(as.vector(t(x)), file)
}

x <- read_npy("x.npy")
count <- as.integer(gsub("\\D", "", readLines(path("settings.json"), warn = FALSE)))
if (arguments[1] == "factanal") {
  version <- paste("R", getRversion())
  run <- function() {
    fit <- factanal(x, count)
    list(factors = cbind(fit$uniquenesses, unclass(fit$loadings)))
  }
} else {
  version <- paste("pcaMethods", packageVersion("pcaMethods"))
  x[is.nan(x)] <- NA
  run <- function() list(filled = pcaMethods::completeObs(pcaMethods::pca(x, "ppca", count, seed = 1)))
}

times <- c()
while (length(times) < 2 || (sum(times) < 1500 && length(times) < 15)) {
  times <- c(times, 1000 * system.time(result <- run())[["elapsed"]])
}
for (name in names(result)) write_npy(result[[name]], sprintf("result-%s.npy", name))
cat(sprintf('{"ms": %f, "version": "%s"}', min(times), version))
