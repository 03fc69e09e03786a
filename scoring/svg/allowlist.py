"""What a drawing may contain."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SHAPES = words("path rect circle ellipse line polyline polygon text")
TEXT = words("text tspan textPath")
ANIMATIONS = words("animate animateTransform animateMotion set")
ELEMENTS = (
    SHAPES
    | TEXT
    | ANIMATIONS
    | words("""svg g defs symbol use switch a style view mpath linearGradient radialGradient stop pattern clipPath mask
    marker filter feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting
    feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage feMerge
    feMergeNode feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence""")
)
DESCRIPTIONS = words("title desc metadata")
# In some version of SVG, but drawn neither by today's browsers nor by resvg.
UNDRAWABLE_ELEMENTS = words("""font font-face tref altGlyph altGlyphDef color-profile cursor animateColor discard
    flowRoot meshgradient hatch solidcolor solidColor""")
PROHIBITED_ELEMENTS = {
    **dict.fromkeys(words("script handler listener"), "a script"),
    **dict.fromkeys(words("image img video audio"), "an embedded image"),
    **dict.fromkeys(
        words("foreignobject iframe embed object html body div span p form input button link meta base canvas"),
        "embedded HTML",
    ),
}

# Properties that may also be written as attributes.
PRESENTATION = words("""alignment-baseline baseline-shift clip-path clip-rule color color-interpolation
    color-interpolation-filters direction display dominant-baseline fill fill-opacity fill-rule filter flood-color
    flood-opacity font-family font-size font-stretch font-style font-variant font-weight image-rendering letter-spacing
    lighting-color marker-end marker-mid marker-start mask mask-type opacity overflow paint-order shape-rendering
    stop-color stop-opacity stroke stroke-dasharray stroke-dashoffset stroke-linecap stroke-linejoin stroke-miterlimit
    stroke-opacity stroke-width text-anchor text-decoration text-rendering transform-origin unicode-bidi vector-effect
    visibility word-spacing writing-mode""")
ATTRIBUTES = PRESENTATION | words("""id class style lang href transform x y x1 y1 x2 y2 cx cy r rx ry fx fy fr dx dy d
    width height points pathLength viewBox preserveAspectRatio rotate textLength lengthAdjust startOffset method spacing
    side path type media systemLanguage requiredExtensions offset gradientUnits gradientTransform spreadMethod
    patternUnits patternContentUnits patternTransform clipPathUnits maskUnits maskContentUnits markerUnits markerWidth
    markerHeight refX refY orient filterUnits primitiveUnits in in2 result mode values operator k1 k2 k3 k4 order
    kernelMatrix divisor bias targetX targetY edgeMode kernelUnitLength preserveAlpha surfaceScale diffuseConstant
    specularConstant specularExponent scale xChannelSelector yChannelSelector azimuth elevation z pointsAtX pointsAtY
    pointsAtZ limitingConeAngle stdDeviation tableValues slope intercept amplitude exponent radius baseFrequency
    numOctaves seed stitchTiles attributeName attributeType begin dur end min max restart repeatCount repeatDur calcMode
    keyTimes keySplines keyPoints from to by additive accumulate""")
# Valid, but without effect on a browser's picture: dropped at no cost.
INERT_ATTRIBUTES = words("""version baseProfile role focusable tabindex target rel name title zoomAndPan filterRes
    contentScriptType contentStyleType externalResourcesRequired requiredFeatures
    cursor clip kerning isolation marker mix-blend-mode""")

GEOMETRY = words("x y cx cy r rx ry width height d")
TRANSFORMS = words("transform transform-origin transform-box translate rotate scale")
PROPERTIES = (
    PRESENTATION
    | GEOMETRY
    | TRANSFORMS
    | words("""font font-kerning marker mix-blend-mode isolation background background-color background-image
    background-position background-size background-repeat
    white-space text-transform text-decoration-line animation animation-name animation-duration animation-delay
    animation-direction animation-fill-mode animation-iteration-count animation-play-state animation-timing-function
    animation-composition""")
)
# Browsers draw these and resvg does not.
UNDRAWABLE_PROPERTIES = words("""text-shadow backdrop-filter perspective offset offset-path offset-distance
    offset-rotate offset-anchor mask-image outline zoom""")
# Page layout, interaction and editors' notes, by the first word of the name. Vendor prefixes give an empty one.
INERT_FAMILIES = words("""align all aspect backface background block border bottom box buffered clip color contain
    content cursor enable flex float font gap glyph grid image inline inset justify kerning left letter line margin max
    min object order outline overflow padding perspective place pointer position right shape solid text top touch
    transform transition user vertical white will word z""") | {""}


def is_inert_attribute(name: str) -> bool:
    if name in ATTRIBUTES:
        return False
    family, hyphen, _ = name.partition("-")  # editors also write their inert properties as attributes
    return name in INERT_ATTRIBUTES or (bool(hyphen) and (family in ("data", "aria") or family in INERT_FAMILIES))
