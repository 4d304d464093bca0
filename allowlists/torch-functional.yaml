# torch.nn.functional on local tensors against the same on DTensors, as of torch 2.13.0.
version: 1
left: torch.nn.functional
right: torch.nn.functional
labels: {left: local, right: sharded}
checks: [names, signatures]
behaviour:
  probe: attrcheck.probes.torch_dtensor
  processes: 2
  timeout: 3  # A scenario takes under a second, or else eight and more. The default would cut among the slow ones.
allow:
  result:
    - names: [
        binary_cross_entropy, binary_cross_entropy_with_logits, huber_loss, mse_loss, smooth_l1_loss,
        soft_margin_loss,
      ]
      reason: The ranks' means are averaged with equal weights, though the shards are uneven.
    - names: [cross_entropy, nll_loss]
      reason: >-
        With class weights, the ranks' means are averaged with equal weights, though their weights add up otherwise.
    - names: [conv1d, conv2d, conv3d, conv_transpose1d, conv_transpose2d, conv_transpose3d]
      reason: >-
        Each rank convolves its own pieces, and the operands are never redistributed. With a sharded or Partial
        weight, a sharded width, or a sharded batch of one, the result has the wrong shape or values.
    - names: [hardshrink, normalize]
      reason: An `out` of another shape is resized on each rank, and goes on declaring its old shape.
    - names: [hardswish]
      reason: In place on a tensor with an empty shard, the input is left as it was, and gathers wrongly.
    - names: [tanhshrink]
      reason: >-
        On a Partial tensor the subtraction cancels in each term apart, which changes the last digits of a small
        result.
    - names: [cosine_embedding_loss]
      reason: For two sharded vectors and a target of 1, the loss is too large by 1 on two ranks.
    - names: [linear_cross_entropy]
      reason: >-
        In inference mode, the mean `cross_entropy` of sharded rows with probabilities as the target is twice too
        large on two ranks.
    - names: [max_pool1d]
      reason: >-
        The local tensor is the wrong one. Its max_pool1d ignores the bit that marks a view as negated, and pools the
        stored numbers.
  gradient:
    - names: [binary_cross_entropy, huber_loss, mse_loss, smooth_l1_loss]
      reason: >-
        Each rank divides by the size of its own shard, so the gradient of a mean is too large by the number of ranks.
    - names: [
        adaptive_avg_pool3d, adaptive_max_pool1d, adaptive_max_pool1d_with_indices, adaptive_max_pool2d,
        adaptive_max_pool2d_with_indices, adaptive_max_pool3d, adaptive_max_pool3d_with_indices, avg_pool1d,
        avg_pool2d, avg_pool3d, group_norm, hardshrink, hardsigmoid, hardswish, hardtanh, hardtanh_,
        local_response_norm, logsigmoid, lp_pool1d, lp_pool2d, lp_pool3d, max_pool3d, max_pool3d_with_indices,
        multilabel_soft_margin_loss, prelu, relu6, softshrink,
      ]
      reason: The operator of the backward pass has no sharding strategy registered.
    - names: [cosine_similarity, normalize]
      reason: The backward pass masks a Partial tensor in place, which would change its placement.
    - names: [embedding]
      reason: With a weight that is sharded by rows, an assertion fails in the backward pass.
    - names: [conv1d, conv2d, conv_transpose1d, conv_transpose2d]
      reason: With a sharded batch and a replicated weight, the weight's gradient of the second order has other values.
    - names: [grid_sample]
      reason: >-
        The backward pass of the second order gives `scatter_add` a plain tensor, which DTensor refuses as an operand.
    - names: [softsign]
      reason: >-
        The backward pass of the second order fails DTensor's assertion that an `out` variant has an `out` argument.
  crash:
    - names: [conv1d, conv2d, conv3d]
      reason: The ranks' results have other shapes than the DTensor declares, so gloo aborts when they are gathered.
    - names: [one_hot]
      reason: Each rank counts the classes in its own shard, so the pieces differ in size and gloo aborts.
    - names: [conv_transpose1d]
      reason: With a sharded batch and a weight that is sharded by its width, the process aborts.
  hang:
    - names: [embedding_bag, pixel_unshuffle]
      reason: They flatten the tensor. For an empty one that is sharded, DTensor's `view_groups` loops for ever.
    - names: [multi_head_attention_forward, scaled_dot_product_attention]
      reason: Sharding propagation takes from 8 to over 45 seconds for some small inputs, depending on the machine.
  raises:
    - names: [
        affine_grid, bilinear, conv_tbc, dropout1d, dropout3d, embedding_bag, fold, multi_margin_loss,
        multilabel_margin_loss, pad, pdist, rrelu, rrelu_, unfold,
      ]
      reason: The operator behind each has no sharding strategy registered.
    - names: [
        celu_, dropout, dropout2d, dropout3d, elu_, feature_alpha_dropout, gumbel_softmax, hardtanh_,
        hinge_embedding_loss, leaky_relu_, relu_, selu_, threshold_,
      ]
      reason: These would have to change the placement, as of a Partial tensor, which an in-place operation may not.
    - names: [one_hot]
      reason: A class that is out of range is not checked for.
    - names: [binary_cross_entropy, cosine_similarity, huber_loss, l1_loss, mse_loss, smooth_l1_loss]
      reason: Sharding propagation cannot expand a sharded dimension of size 1.
    - names: [ctc_loss]
      reason: Sharding propagation fails for its operator.
    - names: [embedding_bag]
      reason: It makes a plain tensor of its own, which DTensor refuses as an operand.
    - names: [adaptive_avg_pool3d, bilinear, instance_norm, linear_cross_entropy, prelu, scaled_dot_product_attention]
      reason: These would remove, flatten or reshape the sharded dimension, which needs a redistribution first.
    - names: [conv1d, conv2d, conv3d, conv_transpose1d, conv_transpose2d, conv_transpose3d]
      reason: Each rank convolves its own pieces, whose channels do not fit each other when the weight is sharded.
    - names: [cross_entropy, nll_loss]
      reason: DTensor refuses a mean of these losses over uneven shards.
    - names: [native_channel_shuffle]
      reason: For an empty tensor, sharding propagation cannot infer a length of -1.
    - names: [hardshrink, normalize]
      reason: A sharded result cannot be written to a Partial `out`.
    - names: [handle_torch_function]
      reason: It asks the operands' `__torch_function__`, which DTensor turns off.
    - names: [__init__]
      reason: DTensor refuses a plain tensor as an operand beside a DTensor.
    - names: [fractional_max_pool3d_with_indices]
      reason: It draws its samples as a plain tensor, which DTensor refuses as an operand.
    - names: [interpolate, upsample, upsample_bilinear, upsample_nearest]
      reason: In inference mode these reach `_unsafe_index` with a plain tensor, which DTensor refuses as an operand.
    - names: [dropout1d, max_unpool1d]
      reason: >-
        In inference mode, on a DTensor that was made outside it, these fail to set the version counter of an
        inference tensor.
    - names: [gaussian_nll_loss]
      reason: >-
        It tests whether any variance is negative. In inference mode, sharding propagation fails for that
        `is_nonzero`.
    - names: [group_norm]
      reason: With shards that are channels last, the kernel's check that its input is contiguous fails.
    - names: [one_hot]
      reason: Each rank counts the classes in its own shard, which fails on a rank whose shard is empty.
  error:
    - names: [
        avg_pool2d, binary_cross_entropy_with_logits, elu, grid_sample, layer_norm, leaky_relu, log_softmax,
        lp_pool2d, multi_margin_loss, multilabel_margin_loss, scaled_mm, selu, softshrink, unfold,
      ]
      reason: A bad argument or dtype fails in sharding propagation, which turns every error into a RuntimeError.
