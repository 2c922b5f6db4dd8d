"""What a Python user would run in place of each call of the survey."""

import numpy as np
from scipy.signal import butter, sosfilt
from scipy.stats import chi2
from sklearn.decomposition import PCA, FactorAnalysis, FastICA, MiniBatchDictionaryLearning, sparse_encode
from sklearn.feature_extraction.image import extract_patches_2d

import python_jobs as jobs

LEARN, NUMPY = "scikit-learn", "numpy"


def calls(x, count, atoms, alpha, sound, room_sound, image, mask, patch_atoms, patch_alpha):
    """Maps a call's name to the peer's package and a function that runs it."""
    n, d = x.shape
    some = x[:1000]
    pca = PCA(count).fit(some)
    factors = FactorAnalysis(count, rotation="varimax", max_iter=1).fit(some)
    new_ica = lambda k: FastICA(k, whiten_solver="eigh", random_state=0)
    ica = new_ica(count).fit(some)
    scores = pca.transform(x)
    random = np.random.default_rng(0)
    high_pass = butter(4, 1, "highpass", fs=250, output="sos")

    def learn(rows, penalty):
        model = MiniBatchDictionaryLearning(atoms.shape[1], alpha=penalty, max_iter=1, random_state=0)
        return model.fit(rows)

    def centred(patches):
        rows = patches.reshape(-1, 64)
        return rows - rows.mean(axis=1, keepdims=True)

    def approximate():
        side = len(image) // 8
        tiles = image[: 8 * side, : 8 * side].reshape(side, 8, side, 8).swapaxes(1, 2)
        return sparse_encode(centred(tiles), patch_atoms.T, alpha=patch_alpha) @ patch_atoms.T

    def outliers():
        z = x - pca.mean_
        return np.einsum("ij,ij->i", z @ pca.get_precision(), z), x - pca.inverse_transform(pca.transform(x))

    def monitor():
        h = pca.transform(x)
        z, white = x - pca.mean_, h / pca.explained_variance_
        of_q, of_t2 = np.square(z - h @ pca.components_), z * (white @ pca.components_)
        return of_q, of_t2, chi2.sf(of_q.sum(axis=1), d - count), chi2.sf(of_t2.sum(axis=1), count)

    def remove():
        return x - (x - pca.mean_) @ pca.components_[:1].T @ pca.components_[:1]

    def sample(h, loadings):
        return h @ loadings + 0.5 * random.standard_normal((n, d)) + pca.mean_

    return {
        "PCA.fit": (LEARN, lambda: PCA(count).fit(x)),
        "PCA transform": (LEARN, lambda: pca.transform(x)),
        "PCA inverseTransform": (LEARN, lambda: pca.inverse_transform(scores)),
        "PCA reconstructionError": (LEARN, lambda: np.square(x - pca.inverse_transform(pca.transform(x))).sum()),
        "PCA outliers": (LEARN, monitor),
        "PCA remove": (NUMPY, remove),
        "Moments add": (NUMPY, lambda: np.cov(x.T)),
        "PPCA.fit": (LEARN, lambda: PCA(count).fit(x)),
        "PPCA score": (LEARN, lambda: pca.score(x)),
        "PPCA outliers": (LEARN, outliers),
        "PPCA sample": (NUMPY, lambda: sample(random.standard_normal((n, count)), pca.components_)),
        "FactorAnalysis.fit": (LEARN, lambda: FactorAnalysis(count, rotation="varimax").fit(x)),
        "FactorAnalysis transform": (LEARN, lambda: factors.transform(x)),
        "ICA.fit": (LEARN, lambda: new_ica(count).fit(x)),
        "ICA transform": (LEARN, lambda: ica.transform(x)),
        "ICA remove": (LEARN, lambda: x - ica.transform(x)[:, :1] @ ica.mixing_[:, :1].T),
        "ICA correlate": (LEARN, lambda: np.corrcoef(ica.transform(x).T, x[:, 0])),
        "HighPass process": ("scipy", lambda: sosfilt(high_pass, x, axis=0)),
        "SFA.fit": jobs.sfa(x),
        "SFA transform": (NUMPY, lambda: (x - pca.mean_) @ pca.components_.T),
        "SFA remove": (NUMPY, remove),
        "SparseCoding.fit": (LEARN, lambda: learn(x, alpha)),
        "SparseCoding transform": jobs.codes(x, atoms.T, alpha=alpha),
        "SparseCoding sample": (NUMPY, lambda: sample(random.laplace(size=(n, atoms.shape[1])), atoms.T)),
        "separate, instantaneous": (LEARN, lambda: new_ica(None).fit_transform(sound)),
        "separate, room": jobs.room(room_sound.T, "auxiva", 2048),
        "extractPatches": (LEARN, lambda: extract_patches_2d(image, (8, 8))),
        "learnAtoms": (LEARN, lambda: learn(centred(extract_patches_2d(image, (8, 8), max_patches=40_000)), patch_alpha)),
        "approximate": (LEARN, approximate),
        "denoise": jobs.nl_means(image, 15),
        "inpaint": jobs.biharmonic(image, mask),
    }
