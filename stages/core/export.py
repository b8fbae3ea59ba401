"""Turns a network's torch module into an OpenVINO model. Runs only in the preparing process."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from vidgist.stages.core import paging
from vidgist.stages.core.errors import ModelError
from vidgist.stages.core.openvino_runner import CACHE_ROWS, MODEL_FILE, import_openvino
from vidgist.stages.core.prepared import Argument, resolve
from vidgist.stages.core.runtime import Blueprint, Precision

ov = import_openvino()


def export(folder: Path, function: str, precision: Precision, *arguments: Argument) -> None:
    blueprint: Blueprint = resolve(function)(*arguments)
    model = _convert(blueprint)
    if blueprint.cache:
        _hold_cache(model, len(blueprint.cache))
    if precision == "int8-dynamic":
        _quantize_by_token(model)
    elif precision.startswith("int"):
        folders = (argument for argument in arguments if isinstance(argument, Path))
        weights = [file for source in folders for file in source.glob("*.safetensors")]
        model = paging.releasing(partial(_quantize, model, blueprint, precision), weights)
    ov.save_model(model, folder / MODEL_FILE, compress_to_fp16=precision == "bfloat16")


def _convert(blueprint: Blueprint) -> Any:
    from openvino.frontend.pytorch import patch_model

    module = blueprint.module.eval()
    if any(weight.dtype in (torch.float16, torch.bfloat16) for weight in module.parameters()):
        patch_model.__make_16bit_traceable(module)
    inputs = {**blueprint.example, **{f"past.{i}": past for i, past in enumerate(blueprint.cache)}}
    examples = tuple(x.float() if x.is_floating_point() else x for x in inputs.values())
    shapes: list[tuple[Any, Any]] = []
    for name, example in inputs.items():
        dynamic = blueprint.dynamic_axes.get(name, (0, 1) if name in blueprint.example else (0, 2))
        sizes = [-1 if axis in dynamic else size for axis, size in enumerate(example.shape)]
        shapes.append((ov.PartialShape(sizes), ov.Type(examples[len(shapes)].numpy().dtype)))
    with torch.no_grad():
        # Tracing here spares the converter's second pass, and lets `forward` take *cache.
        traced = torch.jit.trace(module, examples, check_trace=False)  # type: ignore[no-untyped-call]
        model = ov.convert_model(traced, example_input=examples, input=shapes)
    for port, name in zip(model.inputs, inputs, strict=True):
        port.get_tensor().set_names({name})
    for index, port in enumerate(model.outputs):
        port.get_tensor().set_names({f"output.{index}"})
    return model


def _hold_cache(model: Any, count: int) -> None:
    """Turn the last `count` inputs and outputs into state, in the form that OpenVINO fuses."""
    from openvino._offline_transformations import apply_make_stateful_transformation

    ops = ov.opset13
    pasts, presents = model.inputs[-count:], model.outputs[-count:]
    pairs = {past.any_name: new.any_name for past, new in zip(pasts, presents, strict=True)}
    rows = ops.parameter([-1], np.int32, name=CACHE_ROWS)
    rows.output(0).get_tensor().set_names({CACHE_ROWS})
    model.add_parameters([rows])
    for past in pasts:
        readers = past.get_target_inputs()
        kept = ops.gather(past, rows, ops.constant(0))
        for reader in readers:
            reader.replace_source_output(kept.output(0))
    model.validate_nodes_and_infer_types()
    apply_make_stateful_transformation(model, pairs)

    batch = ops.shape_of(rows, output_type="i64")
    for node in model.get_ops():
        if node.get_type_name() == "ReadValue":
            sizes = [size.min_length for size in node.get_output_partial_shape(0)]
            shape = ops.concat([batch, ops.constant(np.array(sizes[1:], np.int64))], axis=0)
            node.set_arguments([ops.broadcast(ops.constant(0.0, ov.Type.f32), shape)])
    model.validate_nodes_and_infer_types()


def _quantize_by_token(model: Any) -> None:
    """Run linear layers in int8, with a scale for each row of weights and for each token."""
    ops = ov.opset13
    low, high, least = (ops.constant(np.float32(value)) for value in (-128 / 127, 1, 1e-6))
    quantized = {}
    for node in model.get_ordered_ops():
        if node.get_type_name() != "MatMul" or not node.get_transpose_b():
            continue
        source, constant = node.input_value(0), node.input_value(1).get_node()
        if constant.get_type_name() != "Constant":
            continue
        if source not in quantized:
            peak = ops.maximum(ops.reduce_max(ops.absolute(source), [-1], True), least)
            scaled = ops.fake_quantize(ops.divide(source, peak), low, high, low, high, 256)
            quantized[source] = scaled, peak
        scaled, peak = quantized[source]
        steps = np.abs(constant.data).max(axis=1, keepdims=True).clip(min=1e-12) / np.float32(127)
        integers = ops.constant(np.round(constant.data / steps).astype(np.int8))
        weights = ops.multiply(ops.convert(integers, "f32"), ops.constant(steps))
        product = ops.multiply(ops.matmul(scaled, weights, False, True), peak)
        node.output(0).replace(product.output(0))
    model.validate_nodes_and_infer_types()


def _quantize(model: Any, blueprint: Blueprint, precision: Precision) -> Any:
    import nncf

    options = dict(blueprint.quantization)
    if "ignored_scope" in options:
        options["ignored_scope"] = nncf.IgnoredScope(**options["ignored_scope"])
    if precision == "int8-weights":
        return nncf.compress_weights(
            model, **{"mode": nncf.CompressWeightsMode.INT8_ASYM, **options}
        )
    if precision == "int4-weights":
        odd_sizes = nncf.AdvancedCompressionParameters(
            group_size_fallback_mode=nncf.GroupSizeFallbackMode.IGNORE
        )
        defaults = {"mode": nncf.CompressWeightsMode.INT4_ASYM, "advanced_parameters": odd_sizes}
        return nncf.compress_weights(model, **{**defaults, **options})
    if blueprint.calibration is None:
        raise ModelError("int8 activations need calibration inputs")
    samples = [dict(sample) for sample in blueprint.calibration()]
    defaults = {"model_type": nncf.ModelType.TRANSFORMER, "subset_size": len(samples)}
    return nncf.quantize(model, nncf.Dataset(samples), **{**defaults, **options})
