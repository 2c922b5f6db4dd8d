"""Both autoencoders in PyTorch, with our networks, starts, batches and schedule."""

import numpy as np


def train(weights, loss_of, rows, epochs, batch, rate, constrain=lambda: None):
    import torch

    adam = torch.optim.Adam(weights, betas=(0.9, 0.99), fused=True)
    order = torch.cat([torch.randperm(len(rows)) for _ in range(epochs)]).split(batch)
    for step, chosen in enumerate(order):
        done = (step + 0.5) / len(order)
        adam.param_groups[0]["lr"] = rate * min(50 * done, 1, 2 * (1 - done))
        adam.zero_grad()
        loss_of(rows[chosen]).backward()
        with torch.no_grad():
            constrain()
        adam.step()


def sparse_autoencoder(x, units, nonzeros, epochs, batch, rate):
    import torch
    from torch.nn.functional import linear, normalize

    torch.set_num_threads(1)
    d = x.shape[1]

    def run():
        torch.manual_seed(0)
        centre = x.mean(0)
        unit = float(np.sqrt(x.var(0).sum()))
        rows = torch.from_numpy((x - centre) / unit).float()
        atoms = normalize(rows[torch.randperm(len(rows))[:units]] + 0.1 * torch.randn(units, d) / d**0.5)
        weights = [atoms * d / (d + 6 * nonzeros), torch.zeros(units), atoms, torch.zeros(d)]
        encoder, encoder_bias, decoder, decoder_bias = [w.requires_grad_() for w in weights]

        def loss_of(batch_rows):
            outputs = linear(batch_rows, encoder, encoder_bias)
            values, indices = outputs.topk(nonzeros, sorted=False)
            codes = torch.zeros_like(outputs).scatter(1, indices, values.relu())
            return (torch.addmm(decoder_bias, codes, decoder) - batch_rows).square().sum() / 2

        def keep_on_sphere():
            decoder.div_(decoder.norm(dim=1, keepdim=True))
            decoder.grad.addcmul_((decoder.grad * decoder).sum(1, keepdim=True), decoder, value=-1)

        train(weights, loss_of, rows, epochs, batch, rate, keep_on_sphere)
        e, c, w, b = [one.detach().numpy() for one in weights]
        return {"loadings": w.T, "mean": (centre + unit * b)[None], "encoder": e, "encoderBias": unit * (c + e @ b)[None]}

    return "torch", run


def variational_autoencoder(x, count, hidden, epochs, batch, rate):
    import torch

    torch.set_num_threads(1)
    d = x.shape[1]

    def layers(inputs, direct, bias):
        first = [torch.randn(inputs, hidden) / inputs**0.5, torch.randn(hidden) / 2**0.5]
        return [w.contiguous().requires_grad_() for w in [*first, direct, bias, torch.zeros(hidden, len(bias))]]

    def apply(network, rows):
        first, first_bias, direct, bias, last = network
        return torch.addmm(torch.addmm(bias, rows, direct), torch.addmm(first_bias, rows, first).relu(), last)

    def run():
        torch.manual_seed(0)
        centre = x.mean(0)
        unit = float(np.sqrt(x.var(0).mean()))
        rows = torch.from_numpy((x - centre) / unit).float()
        variances, axes = torch.linalg.eigh(rows.T @ rows / len(rows))
        noise, leading = variances[:-count].mean(), variances[-count:]
        loadings = axes[:, -count:] * (leading - noise).sqrt()
        zeros = torch.zeros(d, count)
        encoder = layers(d, torch.cat([loadings / leading, zeros], 1), torch.cat([zeros[0], (noise / leading).log() / 2]))
        decoder = layers(count, loadings.T, torch.zeros(d))
        log_noise = (noise.log() / 2).requires_grad_()

        def loss_of(batch_rows):
            mean, log_deviation = apply(encoder, batch_rows).chunk(2, 1)
            deviation = log_deviation.exp()
            error = (apply(decoder, mean + deviation * torch.randn_like(mean)) - batch_rows).square().sum()
            divergence = ((mean.square() + deviation.square()) / 2 - log_deviation).sum()
            return error / 2 * (-2 * log_noise).exp() + batch_rows.numel() * log_noise + divergence

        train([*encoder, *decoder, log_noise], loss_of, rows, epochs, batch, rate)
        e, g = [[w.detach().numpy() for w in network] for network in (encoder, decoder)]
        return {
            "mean": centre[None],
            "noiseVariance": np.array([[(unit * log_noise.exp().item()) ** 2]]),
            "encoderHidden": np.vstack([e[0] / unit, e[1]]),
            "encoderOutput": np.vstack([e[2] / unit, *e[3:]]),
            "decoderHidden": np.vstack(g[:2]),
            "decoderOutput": unit * np.vstack(g[2:]),
        }

    return "torch", run
