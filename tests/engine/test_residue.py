import backprop_explorer as bp


def test_an_error_that_cancels_is_zero_and_has_no_sign():
    inputs = bp.compare(bp.preset("xor"), sample=1)["transpose"].layers[0]
    assert (inputs.error[1], inputs.wrong_signs) == (0, [0])


def test_what_is_made_of_residue_is_zero_too():
    network = bp.network_of([[[1]], [[0.1], [0.2], [-0.3]]], activations=["identity"] * 2)
    trace = bp.trace(bp.experiment(network, bp.samples([[0]], [[1, 1, 1]])))
    numbers = trace.error[1], trace.dz[1], trace.error[0], trace.db[1], trace.new_biases[1]
    assert [values.item() for values in numbers] == [0] * 5


def test_sums_and_misses_that_cancel_are_zero():
    network = bp.network_of([[[0.1, 0.2, -0.3], [0.1, 0.2, 0]]], activations=["identity"])
    trace = bp.trace(bp.experiment(network, bp.samples([[1, 1, 1]], [[0, 0.3]])))
    assert (trace.z[1][0, 0], trace.loss < 1e-30, trace.error[1].any()) == (0, True, False)


def test_a_number_that_is_truly_tiny_stays():
    network = bp.network_of([[[1]], [[1e-20]]], activations=["identity"] * 2)
    assert bp.trace(bp.experiment(network, bp.samples([[0]], [[1]]))).error[1].item() == 1e-20
