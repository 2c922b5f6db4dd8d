# Times one R peer: r_peers.R TASK FOLDER SETTINGS. Arrays come and go as .npy files of doubles.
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

# The system's R, which has pcaMethods, has no JSON package.
setting <- function(name) sub(sprintf('.*"%s":"?([^"]*?)"?[,}].*', name), "\\1", arguments[3], perl = TRUE)

timed <- function(package, run) {
  times <- c()
  while (sum(times) < 1500 && length(times) < 15) {
    start <- Sys.time()
    result <- run()
    times <- c(times, 1000 * as.numeric(Sys.time() - start, units = "secs"))
  }
  version <- if (package == "R") getRversion() else packageVersion(package)
  list(json = sprintf('"ms": %f, "version": "%s %s"', min(times), package, version), result = result)
}

answer <- function(package, run) {
  outcome <- timed(package, run)
  write_npy(outcome$result[[1]], sprintf("result-%s.npy", names(outcome$result)))
  cat(sprintf("{%s}", outcome$json))
}

x <- read_npy("x.npy")
count <- as.integer(setting("count"))

if (arguments[1] == "factanal") {
  answer("R", function() with(factanal(x, count), list(factors = cbind(uniquenesses, unclass(loadings)))))
} else if (arguments[1] == "nmf") {
  # The rows of x are the row, column and value of each nonzero.
  size <- as.integer(c(setting("cols"), setting("rows")))
  library(Matrix) # RcppML looks for it on the search path.
  a <- sparseMatrix(x[, 2] + 1, x[, 1] + 1, x = x[, 3], dims = size)
  RcppML::setRcppMLthreads(1)
  answer("RcppML", function() list(loadings = RcppML::nmf(a, count, seed = 1, verbose = FALSE)$w))
} else if (arguments[1] == "polychoric") {
  x <- as.data.frame(x)
  answer("lavaan", function() list(correlation = unclass(lavaan::lavCor(x, ordered = names(x)))))
} else if (arguments[1] == "confirmatory") {
  x <- as.data.frame(x)
  scales <- split(names(x), rep(seq_len(count), each = ncol(x) / count))
  syntax <- paste0("f", names(scales), " =~ ", sapply(scales, paste, collapse = " + "), collapse = "\n")
  answer("lavaan", function() list(statistic = matrix(lavaan::cfa(syntax, x, std.lv = TRUE)@test$standard$stat)))
} else if (arguments[1] == "bootstrap") {
  options(mc.cores = 1)
  set.seed(1)
  x[is.nan(x)] <- NA
  outcome <- timed("psych", function() as.matrix(psych::fa(x, count, n.iter = 100)$cis$ci))
  write_npy(outcome$result[, seq_len(count)], "result-lower.npy")
  write_npy(outcome$result[, -seq_len(count)], "result-upper.npy")
  cat(sprintf("{%s}", outcome$json))
} else if (arguments[1] == "ppca") {
  x[is.nan(x)] <- NA
  x <- x[rowSums(!is.na(x)) > 0, ] # It refuses an empty row.
  answer("pcaMethods", function() list(filled = pcaMethods::completeObs(pcaMethods::pca(x, "ppca", count, seed = 1))))
} else {
  options(mc.cores = 1)
  loadings <- read_npy("loadings.npy")
  calls <- list(
    "FactorAnalysis.fit" = list("R", function() factanal(x, count)),
    "rotate, geomin" = if (count > 1) list("GPArotation", function() GPArotation::geominQ(loadings, randomStarts = 30)),
    parallelAnalysis = list("psych", function() capture.output(psych::fa.parallel(cor(x), nrow(x), n.iter = 40, plot = FALSE))),
    kmo = list("psych", function() psych::KMO(cor(x))),
    bartlettSphericity = list("psych", function() psych::cortest.bartlett(cor(x), nrow(x)))
  )
  chosen <- grep(setting("only"), names(Filter(Negate(is.null), calls)), ignore.case = TRUE, value = TRUE)
  entries <- vapply(chosen, function(name) sprintf('{"name": "%s", %s}', name, do.call(timed, calls[[name]])$json), "")
  cat(sprintf('{"calls": [%s]}', paste(entries, collapse = ",")))
}
