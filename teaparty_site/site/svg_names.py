"""The elements and attributes of SVG that only draw. Whatever is not listed is removed."""

_ELEMENTS = """
    a animate animateMotion animateTransform circle clipPath defs desc ellipse feBlend
    feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting
    feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR
    feGaussianBlur feImage feMerge feMergeNode feMorphology feOffset fePointLight
    feSpecularLighting feSpotLight feTile feTurbulence filter g image line linearGradient marker
    mask mpath path pattern polygon polyline radialGradient rect set stop style svg switch
    symbol text textPath title tspan use view
"""
_ATTRIBUTES = """
    accumulate additive alignment-baseline amplitude attributeName attributeType azimuth
    baseFrequency baseline-shift begin bias by calcMode class clip clip-path clip-rule
    clipPathUnits color color-interpolation color-interpolation-filters cx cy d diffuseConstant
    direction display divisor dominant-baseline dur dx dy edgeMode elevation end exponent fill
    fill-opacity fill-rule filter filterUnits flood-color flood-opacity font-family font-size
    font-size-adjust font-stretch font-style font-variant font-weight fr from fx fy
    gradientTransform gradientUnits height href id image-rendering in in2 intercept k1 k2 k3 k4
    kernelMatrix kernelUnitLength keyPoints keySplines keyTimes lang lengthAdjust letter-spacing
    lighting-color limitingConeAngle marker-end marker-mid marker-start markerHeight markerUnits
    markerWidth mask mask-type maskContentUnits maskUnits max media method min mode numOctaves
    offset opacity operator order orient overflow paint-order path pathLength
    patternContentUnits patternTransform patternUnits pointer-events points pointsAtX pointsAtY
    pointsAtZ preserveAlpha preserveAspectRatio primitiveUnits r radius refX refY repeatCount
    repeatDur requiredExtensions requiredFeatures restart result role rotate rx ry scale seed
    shape-rendering side space spacing specularConstant specularExponent spreadMethod
    startOffset stdDeviation stitchTiles stop-color stop-opacity stroke stroke-dasharray
    stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity
    stroke-width style surfaceScale systemLanguage tableValues target targetX targetY
    text-anchor text-decoration text-rendering textLength to transform transform-origin type
    unicode-bidi values vector-effect version viewBox visibility width word-spacing writing-mode
    x x1 x2 xChannelSelector y y1 y2 yChannelSelector z
"""
ELEMENTS, ATTRIBUTES = frozenset(_ELEMENTS.split()), frozenset(_ATTRIBUTES.split())
