"""The peers of the jobs in bench/jobs. Each gives its package and a function that runs it."""

import numpy as np

from python_networks import sparse_autoencoder, variational_autoencoder  # noqa: F401


def fastica(x, seed=0):
    from sklearn.decomposition import FastICA

    return "scikit-learn", lambda: {"unmixing": FastICA(whiten_solver="eigh", random_state=seed).fit(x).components_}


def picard(x, ortho):
    from picard import picard as solve

    def run():
        whitening, turn, _ = solve(x.T, ortho=ortho, extended=True, tol=1e-7, max_iter=2000, random_state=0)
        return {"unmixing": turn @ whitening}

    return "python-picard", run


def band_pass(x, rate, low, high):
    from scipy.signal import butter, sosfiltfilt

    sections = np.vstack([butter(4, low, "highpass", fs=rate, output="sos"), butter(4, high, fs=rate, output="sos")])
    return "scipy", lambda: {"filtered": sosfiltfilt(sections, x, axis=0)}


def clean_eeg(x, rate, forehead):
    import mne

    mne.set_log_level("ERROR")

    def run():
        raw = mne.io.RawArray(x.T * 1e-6, mne.create_info(x.shape[1], rate, "eeg"))
        filtered = raw.copy().filter(1, None)
        ica = mne.preprocessing.ICA(method="picard", random_state=0).fit(filtered)
        ica.exclude = ica.find_bads_eog(filtered, ch_name=str(forehead))[0]
        return {"data": ica.apply(raw).get_data().T * 1e6}

    return "mne", run


def room(channels, method, frame):
    import pyroomacoustics as pra

    window = pra.hann(frame)
    inverse = pra.transform.stft.compute_synthesis_window(window, frame // 4)

    def run():
        np.random.seed(0)
        padded = np.pad(channels.T.astype(float), ((0, frame), (0, 0)))
        spectra = pra.transform.stft.analysis(padded, frame, frame // 4, win=window)
        separated = pra.bss.ilrma(spectra, n_iter=50) if method == "ilrma" else pra.bss.auxiva(spectra, n_iter=50, model="gauss")
        sources = pra.transform.stft.synthesis(separated, frame, frame // 4, win=inverse)
        return {"sources": sources[frame * 3 // 4 :][: channels.shape[1]].T}

    return "pyroomacoustics", run


def speex(recording, played, rate):
    """It adapts as it goes, so it hears the sound twice and the second pass counts. Its tail is 0.4 s."""
    import ctypes

    library = ctypes.CDLL("libspeexdsp.so.1")
    library.speex_echo_state_init.restype = ctypes.c_void_p
    frame, set_sampling_rate = rate // 50, 24
    heard, sent = ((16000 * x / abs(x).max()).astype(np.int16).reshape(-1, frame) for x in (recording, played))

    def run():
        state = ctypes.c_void_p(library.speex_echo_state_init(frame, 20 * frame))
        library.speex_echo_ctl(state, set_sampling_rate, ctypes.byref(ctypes.c_int(rate)))
        sound = np.empty_like(heard)
        for _ in range(2):
            for frames in zip(heard, sent, sound):
                library.speex_echo_cancellation(state, *(one.ctypes for one in frames))
        library.speex_echo_state_destroy(state)
        return {"sound": sound.reshape(1, -1)}

    return "numpy", run


def codes(x, atoms, **options):
    from sklearn.decomposition import sparse_encode

    return "scikit-learn", lambda: {"codes": sparse_encode(x, atoms, **options)}


def dictionary(x, count, alpha):
    from sklearn.decomposition import MiniBatchDictionaryLearning as Learning

    model = Learning(count, alpha=alpha, max_iter=1, tol=0, max_no_improvement=None, random_state=0)
    return "scikit-learn", lambda: {"atoms": model.fit(x).components_}


def pca(x, count, solver="auto"):
    from sklearn.decomposition import PCA

    return "scikit-learn", lambda: {"variances": PCA(count, svd_solver=solver, random_state=0).fit(x).explained_variance_[None]}


def sparse_pca(values, indices, offsets, cols, count):
    from scipy.sparse import csr_matrix
    from sklearn.decomposition import PCA

    x = csr_matrix((values[0], indices[0].astype(np.int32), offsets[0].astype(np.int32)), (offsets.size - 1, cols))
    return "scikit-learn", lambda: {"variances": PCA(count, svd_solver="arpack", random_state=0).fit(x).explained_variance_[None]}


def robust_pca(x, count):
    from sklearn.covariance import MinCovDet

    return "scikit-learn", lambda: {"loadings": np.linalg.eigh(MinCovDet(random_state=0).fit(x).covariance_)[1][:, -count:]}


def factors(x, count):
    from sklearn.decomposition import FactorAnalysis

    def run():
        model = FactorAnalysis(count, rotation="varimax", random_state=0).fit(x)
        return {"loadings": model.components_.T, "noise": model.noise_variance_[None]}

    return "scikit-learn", run


def sfa(x):
    from scipy.linalg import eigh

    def run():
        steps = np.diff(x, axis=0)
        return {"slowness": eigh(steps.T @ steps / len(steps), np.cov(x.T, bias=True))[0][None]}

    return "scipy", run


def nl_means(image, sigma):
    from skimage.restoration import denoise_nl_means

    return "scikit-image", lambda: {"image": denoise_nl_means(image, h=0.6 * sigma, sigma=sigma, preserve_range=True)}


def opencv_nl_means(image, strength):
    import cv2

    cv2.setNumThreads(1)
    bgr = np.ascontiguousarray(image.astype(np.uint8).reshape(len(image), -1, 3)[..., ::-1])

    def run():
        clean = cv2.fastNlMeansDenoisingColored(bgr, None, strength, strength)
        return {"image": clean[..., ::-1].reshape(image.shape)}

    return "opencv-python-headless", run


def biharmonic(image, mask):
    from skimage.restoration import inpaint_biharmonic

    return "scikit-image", lambda: {"image": inpaint_biharmonic(image, mask > 0)}


def nmf(x, count, shape=None):
    """With a shape, the rows of x are the row, column and value of each nonzero."""
    from scipy.sparse import csr_array
    from sklearn.decomposition import NMF

    if shape:
        x = csr_array((x[:, 2], (x[:, 0].astype(np.int32), x[:, 1].astype(np.int32))), shape)
    return "scikit-learn", lambda: {"loadings": NMF(count, init="nndsvda", random_state=0).fit(x).components_.T}
